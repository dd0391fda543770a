"""What a run may use of the machine. None of it changes the result."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

from nextword.files import PathLike
from nextword.options.declaring import Help, OptionGroup
from nextword.progress import Progress, silent

_resource = partial(Help, rich_help_panel="Resources", parse_as=str)
_MEMORY = _resource(
    "Stay under a size such as 2GB, by using the disk.",
    metavar="SIZE",
    show_default="70% of what is free",
)
_SCRATCH = _resource("Where temporary files go.", metavar="DIR", show_default="TMPDIR, or /var/tmp")
_CLUSTER = _resource(
    "Count on this Dask scheduler's workers, which must reach the inputs and --scratch.",
    metavar="ADDRESS",
)


@dataclass(frozen=True, kw_only=True)
class RunOptions(OptionGroup):
    threads: Annotated[int | None, Help("", show_default="all cores")] = None
    progress: Progress = silent


@dataclass(frozen=True, kw_only=True)
class MemoryOptions(RunOptions):
    memory: Annotated[int | str | None, _MEMORY] = None
    scratch: Annotated[PathLike | None, _SCRATCH] = None


@dataclass(frozen=True, kw_only=True)
class ResourceOptions(MemoryOptions):
    cluster: Annotated[str | None, _CLUSTER] = None
