"""Where the results of a stage wait: in memory while the cap allows, and otherwise on disk."""

import mmap
import os
import tempfile
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Protocol

import numpy as np
from numpy.typing import DTypeLike, NDArray

from nextword.errors import NextwordError
from nextword.execution.heap import return_freed_memory
from nextword.execution.memory import MB, Memory
from nextword.files import PathLike

_SMALLEST_FILE = 64 * MB
_SMALLEST_MAPPED = MB // 4


class Stored(Protocol):
    """An array, wherever it is. A slice of it is an array in memory, so `stored[:]` loads it."""

    def __len__(self) -> int: ...

    def __getitem__(self, rows: slice, /) -> NDArray[Any]: ...


class Store(Protocol):
    def keep(self, *arrays: NDArray[Any]) -> list[Stored]: ...


class Readable(Protocol):
    def read_into(self, buffer: memoryview, offset: int) -> None: ...


@dataclass(frozen=True, slots=True)
class FiledArray:
    file: Readable
    offset: int
    dtype: np.dtype[Any]
    shape: tuple[int, ...]

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: slice, /) -> NDArray[Any]:
        first, stop, _ = rows.indices(len(self))
        array = np.empty((max(0, stop - first), *self.shape[1:]), self.dtype)
        if array.size:
            self.file.read_into(array.data.cast("B"), self.offset + first * array[:1].nbytes)
        return array


def write_arrays(
    stream: IO[bytes], file: Readable, arrays: tuple[NDArray[Any], ...]
) -> list[Stored]:
    """Write arrays to `stream`, and return how to get them back through `file`."""
    filed: list[Stored] = []
    for array in arrays:
        filed.append(FiledArray(file, stream.tell(), array.dtype, array.shape))
        stream.write(array.ravel().view(np.uint8).data)
    return filed


class Scratch:
    """The store of one machine. Its files have no names, so not even a kill leaves one behind."""

    def __init__(self, memory: Memory, folder: PathLike | None = None) -> None:
        self._memory = memory
        self._folder = Path(folder).expanduser() if folder else _usual_folder()
        self._lock = threading.RLock()
        self._open_files: weakref.WeakValueDictionary[int, _SpillFile] = (
            weakref.WeakValueDictionary()
        )
        self._spilled = 0
        self._maps: weakref.WeakSet[mmap.mmap] = weakref.WeakSet()
        if folder:
            with self._explained():
                self._new_file().close()

    @property
    def has_maps(self) -> bool:
        return bool(self._maps)

    def keep(self, *arrays: NDArray[Any]) -> list[Stored]:
        return [
            array if self._memory.hold(array, array.nbytes) else self._spill(array)
            for array in arrays
        ]

    def zeros(self, count: int, dtype: DTypeLike) -> NDArray[Any]:
        """Return an array for kernels to fill, which is a mapped file if memory is short."""
        size = count * np.dtype(dtype).itemsize
        array = np.zeros(count if size <= self._memory.cap else 0, dtype)  # No RAM until used.
        if size < _SMALLEST_MAPPED or (array.size and self._memory.hold(array, size)):
            return array
        with self._explained(), self._new_file() as file:
            _reserve(file, size)
            pages = mmap.mmap(file.fileno(), size)
        with self._lock:
            self._maps.add(pages)
        return np.frombuffer(pages, dtype)

    def page_out(self) -> None:
        """Take the mapped files out of resident memory. A page comes back when it is touched."""
        with self._lock:
            maps = list(self._maps)
        for pages in maps if hasattr(mmap, "MADV_DONTNEED") else ():
            pages.madvise(mmap.MADV_DONTNEED)
        return_freed_memory()

    def _spill(self, array: NDArray[Any]) -> Stored:
        thread = threading.get_ident()  # Writers to one file would wait for each other.
        with self._explained():
            with self._lock:
                file = self._open_files.get(thread)
                # Disk is freed with a file's last array. Later files are larger, so few are open.
                if file is None or file.size > max(_SMALLEST_FILE, self._spilled // 16):
                    file = self._open_files[thread] = _SpillFile(self._new_file())
                self._spilled += array.nbytes
            return file.append(array)

    def _new_file(self) -> IO[bytes]:
        return tempfile.TemporaryFile(dir=self._folder, prefix="nextword-")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise NextwordError(
                f"Cannot keep temporary files in {self._folder}: {error.strerror}. "
                "Name a folder with room in --scratch, or raise --memory."
            ) from error


class _SpillFile:
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._lock = threading.Lock()
        self.size = 0
        weakref.finalize(self, _discard, stream)

    def append(self, array: NDArray[Any]) -> Stored:
        with self._lock:
            self._stream.seek(self.size)
            [filed] = write_arrays(self._stream, self, (array,))
            self._stream.flush()
            self.size += array.nbytes
        return filed

    def read_into(self, buffer: memoryview, offset: int) -> None:
        if hasattr(os, "preadv") and os.preadv(self._stream.fileno(), [buffer], offset) == len(
            buffer
        ):
            return
        with self._lock:
            self._stream.seek(offset)
            self._stream.readinto(buffer)  # type: ignore[attr-defined]


def _discard(stream: IO[bytes]) -> None:
    stream.raw.close()  # type: ignore[attr-defined]  # Skip the flush, which would fail.


def _reserve(file: IO[bytes], size: int) -> None:
    """Claim the disk now: a full one would otherwise kill the process as it touches a page."""
    if hasattr(os, "posix_fallocate"):
        os.posix_fallocate(file.fileno(), 0, size)
        return
    for first in range(0, size, MB):
        file.write(bytes(min(MB, size - first)))
    file.flush()


def _usual_folder() -> Path:
    # Many systems keep /tmp in memory.
    on_disk = "TMPDIR" not in os.environ and os.access("/var/tmp", os.W_OK)
    return Path("/var/tmp" if on_disk else os.environ.get("TMPDIR") or tempfile.gettempdir())
