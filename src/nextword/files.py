"""Where nextword keeps its cache, and how it replaces a file without ever leaving half of one."""

import os
import re
import secrets
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO, cast

import platformdirs

from nextword.errors import NextwordError

PathLike = str | os.PathLike[str]
Inputs = PathLike | Iterable[PathLike]

_SIZE = re.compile(r"(?P<number>\d{0,18}\.?\d{1,18}) *((?P<prefix>[kmgt])(?P<binary>i)?)?b?")
# A draft's name must fit the system's limit of 255 bytes whenever its target's does.
_NAME_IN_DRAFT = 50


def parse_size(size: object, option: str) -> int:
    """Return the bytes that a whole number, or text such as `5MB` or `1.5 GiB`, stands for."""
    match = _SIZE.fullmatch(str(size).strip().lower())
    if match:
        unit = (1024 if match["binary"] else 1000) ** " kmgt".index(match["prefix"] or " ")
        if count := int(round(float(match["number"]) * unit, 3)):
            return count
    raise NextwordError(f"{option} takes a size such as 500kB, 5MB or 2GB, not {size!r}.")


def cache_folder() -> Path:
    return Path(os.environ.get("NEXTWORD_CACHE") or platformdirs.user_cache_dir("nextword"))


@contextmanager
def replacing(path: PathLike, last_check: Callable[[], None] = lambda: None) -> Iterator[BinaryIO]:
    """Yield a new file that takes the place of `path` only if the block succeeds.

    If `last_check` or the rename then fails, the finished file is kept under another name.
    """
    target = Path(os.path.realpath(Path(path).expanduser()))
    prefix = f".{target.name[:_NAME_IN_DRAFT]}.partial-"
    draft = target.with_name(own_name(prefix))
    try:
        _remove_abandoned_drafts(target.parent, prefix)
        with draft.open("x+b") as file:
            if target.is_file():
                draft.chmod(target.stat().st_mode | stat.S_IWUSR)
            yield file
            file.flush()
            os.fsync(file.fileno())
    except BaseException as error:
        with suppress(OSError):
            draft.unlink()
        if isinstance(error, OSError):
            raise NextwordError(f"Cannot write {path}: {error.strerror or error}.") from error
        raise
    try:
        last_check()
        draft.replace(target)
    except OSError as error:
        cause = f"Cannot write {path}: {error.strerror or error}."
        raise NextwordError(cause + _keep(draft, target)) from error
    except NextwordError as error:
        raise NextwordError(str(error) + _keep(draft, target)) from error


def _keep(draft: Path, target: Path) -> str:
    """Put a finished draft out of the reach of later runs. Return a sentence that says where."""
    if not draft.exists():
        return ""
    try:
        draft = draft.rename(target.with_stem(f"{target.stem}.kept-{secrets.token_hex(4)}"))
    except OSError:
        with suppress(OSError):  # It keeps a draft's name, but a read-only one is never removed.
            draft.chmod(draft.stat().st_mode & ~0o222)
    return f" The finished file is kept as {draft}."


def _remove_abandoned_drafts(folder: Path, prefix: str) -> None:
    with suppress(OSError):  # They may be another user's.
        for path in folder.iterdir():
            if is_left_by_dead_process(path.name, prefix) and path.stat().st_mode & stat.S_IWUSR:
                path.unlink()


def own_name(prefix: str) -> str:
    """Return a fresh name for a temporary file, by which a later run can tell if it is in use."""
    return f"{prefix}{os.getpid()}-{secrets.token_hex(4)}"


def is_left_by_dead_process(name: str, prefix: str) -> bool:
    import psutil  # Only writers pay for the import.

    match = re.fullmatch(re.escape(prefix) + r"(\d{1,9})-[0-9a-f]{8}", name)
    return match is not None and not psutil.pid_exists(int(match[1]))


def gzipped_by_name(file: BinaryIO, path: PathLike) -> AbstractContextManager[BinaryIO]:
    """Compress what is written to `file` if its `path` ends in .gz."""
    import gzip

    if not str(path).lower().endswith(".gz"):
        return nullcontext(file)
    return cast(BinaryIO, gzip.GzipFile("", "wb", 1, file, mtime=0))
