"""Getting a model file's bytes, so that nothing that later happens to the file can touch them."""

import mmap
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import BinaryIO

from nextword.errors import NextwordError

MAX_BYTES_IN_MEMORY = 100_000_000

_is_brief = ContextVar("is_brief", default=False)


@contextmanager
def brief_use() -> Iterator[None]:
    """Map a large model that is opened in the block where it lies, for a process about to end.

    Copying it would take longer than all the rest of that process.
    """
    token = _is_brief.set(True)
    try:
        yield
    finally:
        _is_brief.reset(token)


def load_content(file: BinaryIO) -> memoryview:
    """Return all of a file: in memory, or if it is large, mapped from a nameless copy."""
    import numpy as np

    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    if size <= MAX_BYTES_IN_MEMORY:
        # NumPy asks the system for huge pages, which fill much faster than those of `bytes`.
        content = np.empty(size, np.uint8).data
        return content[: file.readinto(content)]  # type: ignore[attr-defined]
    if _is_brief.get():
        return _mapped(file)
    try:
        with tempfile.TemporaryFile(prefix="nextword-") as copy:
            shutil.copyfileobj(file, copy, 1 << 20)
            copy.flush()
            return _mapped(copy)
    except OSError as error:
        raise NextwordError(
            f"Cannot keep a working copy of {file.name} in {tempfile.gettempdir()}: "
            f"{error.strerror}. Set TMPDIR to a folder with room for {size:,} bytes."
        ) from error


def _mapped(file: BinaryIO) -> memoryview:
    return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
