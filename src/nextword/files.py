"""Where nextword keeps its cache, and how it replaces a file without ever leaving half of one."""

import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import platformdirs

from nextword.errors import NextwordError

PathLike = str | os.PathLike[str]

_SIZE = re.compile(r"(?P<number>\d{0,18}\.?\d{1,18}) *((?P<prefix>[kmgt])(?P<binary>i)?)?b?")

_SIGNATURE_REACH = 64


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


def check_target(
    path: PathLike, kind: str, signature: bytes, trusted_suffixes: tuple[str, ...] = ()
) -> None:
    """Refuse a place that cannot be written, or a file without `signature` near its start."""
    target = Path(path).expanduser()
    if not os.access(target.resolve().parent, os.W_OK):
        raise NextwordError(f"Cannot write {path}: its folder is missing or read-only.")
    if target.is_dir():
        raise NextwordError(f"Cannot write {path}: it is a folder. Name a file.")
    if target.is_file() and target.suffix not in trusted_suffixes and os.access(target, os.R_OK):
        with target.open("rb") as file:
            opening = file.read(_SIGNATURE_REACH + len(signature))
        if opening and signature not in opening:
            raise NextwordError(
                f"{path} exists and is not a nextword {kind}, so it was left as it is. "
                f"Name another place for the {kind}."
            )


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """Yield a new file that takes the place of `path` only if the block succeeds."""
    target = Path(path).expanduser().resolve()
    if target.exists() and not target.is_file():
        raise NextwordError(f"Cannot write {path}: it is a folder or a device. Name a file.")
    prefix = f".{target.name}.partial-"
    draft = target.with_name(own_name(prefix))
    try:
        for abandoned in left_by_dead_processes(target.parent, prefix):
            abandoned.unlink(missing_ok=True)
        with draft.open("x+b") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise NextwordError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def own_name(prefix: str) -> str:
    """Return a fresh name for a temporary file, by which a later run can tell if it is in use."""
    return f"{prefix}{os.getpid()}-{secrets.token_hex(4)}"


def left_by_dead_processes(folder: Path, prefix: str) -> list[Path]:
    return [path for path in folder.iterdir() if is_left_by_dead_process(path.name, prefix)]


def is_left_by_dead_process(name: str, prefix: str) -> bool:
    import psutil  # Only writers pay for the import.

    match = re.fullmatch(re.escape(prefix) + r"(\d{1,9})-[0-9a-f]{8}", name)
    return match is not None and not psutil.pid_exists(int(match[1]))
