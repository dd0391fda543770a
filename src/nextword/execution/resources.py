"""What a run may use of the machine. None of it changes the result."""

from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from nextword.errors import NextwordError
from nextword.execution.workspace import Workspace
from nextword.files import PathLike, parse_size
from nextword.progress import Progress
from nextword.text.language import unload_identifier


@dataclass(frozen=True, kw_only=True)
class Resources:
    memory: int | str | None = None
    """The most that the whole process may hold: bytes, or text such as "2GB"."""
    scratch: PathLike | None = None
    """The folder for what does not fit. With a cluster, a folder or URL that all can reach."""
    cluster: str | None = None
    """The address of a Dask scheduler."""

    def __post_init__(self) -> None:
        _ = self.memory_bytes
        if self.cluster and not find_spec("distributed"):
            raise NextwordError(
                "--cluster needs Dask distributed. "
                'In the folder of nextword\'s source, run: pip install ".[cluster]"'
            )

    @property
    def memory_bytes(self) -> int | None:
        return None if self.memory is None else parse_size(self.memory, "--memory")

    def open_workspace(
        self, threads: int | None, progress: Progress, output: PathLike = ""
    ) -> Workspace:
        """Without a `scratch`, a cluster keeps its files beside `output`."""
        if self.memory:
            unload_identifier()
        if not self.cluster:
            return Workspace(threads, progress, self.memory_bytes, self.scratch)
        from nextword.execution.cluster.workspace import ClusterWorkspace

        folder = self.scratch or Path(output).expanduser().resolve().parent
        return ClusterWorkspace(self.cluster, str(folder), threads, progress, self.memory_bytes)
