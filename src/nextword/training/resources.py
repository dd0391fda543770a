"""What a run may use of the machine. None of it changes the result."""

from dataclasses import dataclass

from nextword.counting.workspace import Workspace
from nextword.files import PathLike, parse_size
from nextword.progress import Progress


@dataclass(frozen=True, kw_only=True)
class Resources:
    memory: int | str | None = None
    """The most that the whole process may hold: bytes, or text such as "2GB"."""
    scratch: PathLike | None = None
    """The folder for what does not fit."""

    def __post_init__(self) -> None:
        _ = self.memory_bytes

    @property
    def memory_bytes(self) -> int | None:
        return None if self.memory is None else parse_size(self.memory, "--memory")

    def open_workspace(self, threads: int | None, progress: Progress) -> Workspace:
        return Workspace(threads, progress, self.memory_bytes, self.scratch)
