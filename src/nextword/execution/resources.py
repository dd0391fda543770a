"""Checking the resource options, and opening the workspace that they ask for."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from nextword.errors import missing_extra
from nextword.execution.workspace import Workspace
from nextword.files import PathLike, parse_size
from nextword.options.declaring import check_whole
from nextword.options.resources import ResourceOptions
from nextword.text.language import unload_identifier


@dataclass(frozen=True, kw_only=True)
class Resources(ResourceOptions):
    def __post_init__(self) -> None:
        if self.threads is not None:
            check_whole("number of threads", self.threads, 1, 1024)
        _ = self.memory_bytes
        if self.cluster and not find_spec("distributed"):
            raise missing_extra("--cluster needs Dask distributed.", "cluster")

    @property
    def memory_bytes(self) -> int | None:
        return None if self.memory is None else parse_size(self.memory, "--memory")

    def open_workspace(self, output: PathLike = "") -> Workspace:
        """Without a `scratch`, a cluster keeps its files beside `output`."""
        if self.memory:
            unload_identifier()
        if not self.cluster:
            return Workspace(self.threads, self.progress, self.memory_bytes, self.scratch)
        from nextword.execution.cluster.workspace import ClusterWorkspace

        folder = self.scratch or Path(output).expanduser().resolve().parent
        return ClusterWorkspace(
            self.cluster, str(folder), self.threads, self.progress, self.memory_bytes
        )
