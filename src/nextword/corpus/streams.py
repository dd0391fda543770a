"""The places that bytes come from. Each can be opened any number of times."""

import bz2
import gzip
import io
import lzma
import re
import tempfile
import threading
import weakref
import zipfile
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from nextword.errors import NextwordError

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b\x08": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_USUAL_COMPRESSION_RATIO = 3
_EXTENSION = re.compile(r"(?i)\.(\w+)(?:\.(?:gz|bz2|xz))?(?:\?[^/]*=.*)?$")
_CHUNK_SIZE = 1 << 20

# Text packs to a third or a tenth. What packs far better would only fill the disk or the memory.
UNPACKED_RATIO = 200
ALWAYS_UNPACKED = 100_000_000
LARGEST_IN_MEMORY = 250_000_000
"""For what cannot be read piece by piece: a PDF file, one JSON document, one message."""


class NoTextError(NextwordError):
    """A file that gives no text: a fault when named, but skipped when found in a folder."""


class EmptyError(NoTextError):
    """A file holds nothing but white space."""


@contextmanager
def explained(name: str) -> Iterator[None]:
    """Turn the failures of reading into messages."""
    try:
        yield
    except (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, gzip.BadGzipFile) as error:
        raise NextwordError(
            f"{name} is cut short or damaged ({error}). Download or copy it again."
        ) from error
    except OSError as error:
        raise NextwordError(f"Cannot read {name}: {error.strerror or error}.") from error


@dataclass
class Stream(ABC):
    name: str
    stored_size: int
    limit: int | None = field(default=None, kw_only=True)
    """The most that it may unpack to, where that is its share of an archive's limit."""

    @property
    def extension(self) -> str:
        """In small letters, and without that of a compression or the query of a URL."""
        match = _EXTENSION.search(self.name)
        return match[1].lower() if match else ""

    @abstractmethod
    def open_stored(self) -> AbstractContextManager[IO[bytes]]:
        """Open the bytes as they are stored, seekably."""

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Open the bytes, decompressed if their content (not their name) calls for it."""
        with explained(self.name), self.open_stored() as stored:
            if decompressor := _decompressor(stored):
                with decompressor(stored) as file:
                    yield io.BufferedReader(_LimitedReader(self, stored, file))
            else:
                yield stored

    def unpacked(self) -> "Stream":
        """Return a stream whose stored bytes are the decompressed ones, and quick to seek in."""
        return self.unpacked_copy() if self._is_compressed() else self

    def unpacked_copy(self) -> "Stream":
        with self.open() as file:
            return Spool(self.name, iter(lambda: file.read(_CHUNK_SIZE), b""), _CHUNK_SIZE)

    def estimated_size(self) -> int:
        return self.stored_size * (_USUAL_COMPRESSION_RATIO if self._is_compressed() else 1)

    def unpacked_limit(self, stored_size: int | None = None) -> int:
        if self.limit is not None:
            return self.limit
        return max(ALWAYS_UNPACKED, UNPACKED_RATIO * (stored_size or self.stored_size))

    def check_unpacked(self, size: int, stored_size: int | None = None) -> None:
        """Refuse if the stream, or its first `stored_size` bytes, may not unpack to `size`."""
        if size > self.unpacked_limit(stored_size):
            raise NextwordError(
                f"{self.name} unpacks to more than the limit of {UNPACKED_RATIO} times the size on "
                f"disk, or {ALWAYS_UNPACKED // 10**6} MB for a small file. "
                "If you trust it, unpack it or save it as text first."
            )

    def _is_compressed(self) -> bool:
        with explained(self.name), self.open_stored() as stored:
            return _decompressor(stored) is not None


class _LimitedReader(io.RawIOBase):
    """Compressed files do not state their size, so it is checked as they are read."""

    def __init__(self, stream: Stream, stored: IO[bytes], decompressed: io.BufferedIOBase) -> None:
        self._stream, self._stored, self._decompressed = stream, stored, decompressed
        self._size = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._decompressed.readinto(buffer)
        self._size += count
        self._stream.check_unpacked(self._size, self._stored.tell())
        return count


def _decompressor(stored: IO[bytes]) -> Callable[[IO[bytes]], Any] | None:
    magic = stored.read(10)
    stored.seek(0)
    return next((opener for key, opener in _DECOMPRESSORS.items() if re.match(key, magic)), None)


@dataclass
class LocalFile(Stream):
    path: Path

    def open_stored(self) -> IO[bytes]:
        return self.path.open("rb")


@dataclass
class RemoteFile(Stream):
    filesystem: Any
    path: str

    def open_stored(self) -> IO[bytes]:
        file: IO[bytes] = self.filesystem.open(self.path, "rb")
        return file


class Spool(Stream):
    """A copy of what can be read only once, in a nameless file that no crash can leave behind."""

    def __init__(self, name: str, chunks: Iterable[bytes], in_memory: int = 16_000_000) -> None:
        self.file = tempfile.SpooledTemporaryFile(max_size=in_memory)  # noqa: SIM115
        self.lock = threading.Lock()
        weakref.finalize(self, self.file.close)
        for chunk in chunks:
            try:
                self.file.write(chunk)
            except OSError as error:
                raise NextwordError(
                    f"Cannot keep a copy of {name} in {tempfile.gettempdir()}: {error.strerror}. "
                    "Set TMPDIR to a folder with room."
                ) from error
        super().__init__(name, self.file.tell())

    def __reduce__(self) -> Any:
        raise NextwordError(f"Other machines cannot read {self.name}. Save the text as a file.")

    def open_stored(self) -> IO[bytes]:
        return io.BufferedReader(_SpoolReader(self))


class _SpoolReader(io.RawIOBase):
    """A reader with a position of its own, so that readers do not disturb each other."""

    def __init__(self, spool: Spool) -> None:
        self._spool = spool
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._spool.stored_size)[whence])
        return self._position

    def readinto(self, buffer: Any) -> int:
        with self._spool.lock:
            self._spool.file.seek(self._position)
            count = self._spool.file.readinto(buffer)
        self._position += count
        return count
