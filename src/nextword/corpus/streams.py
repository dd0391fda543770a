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
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from nextword.errors import NextwordError

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b\x08": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_USUAL_COMPRESSION_RATIO = 3


class NoTextError(NextwordError):
    """An empty or binary file: a fault when named, but merely skipped when found in a folder."""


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

    @abstractmethod
    def open_stored(self) -> AbstractContextManager[IO[bytes]]:
        """Open the bytes as they are stored, seekably."""

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Open the bytes, decompressed if their content (not their name) calls for it."""
        with explained(self.name), self.open_stored() as stored:
            decompressor = _decompressor(stored)
            with decompressor(stored) if decompressor else stored as file:
                yield file

    def estimated_size(self) -> int:
        with explained(self.name), self.open_stored() as stored:
            return self.stored_size * (_USUAL_COMPRESSION_RATIO if _decompressor(stored) else 1)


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


class Archive:
    """A zip file whose members share one reading of its index, however many they are."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._lock = threading.Lock()
        self._zip_file: zipfile.ZipFile | None = None

    def __reduce__(self) -> tuple[type["Archive"], tuple[Stream]]:
        return Archive, (self._stream,)

    def zip_file(self) -> zipfile.ZipFile:
        with self._lock, explained(self._stream.name):
            if self._zip_file is None:
                opened = ExitStack()
                weakref.finalize(self, opened.close)
                self._zip_file = zipfile.ZipFile(opened.enter_context(self._stream.open_stored()))
            return self._zip_file


@dataclass
class ArchiveMember(Stream):
    archive: Archive
    member: str

    def open_stored(self) -> IO[bytes]:
        try:
            return self.archive.zip_file().open(self.member)
        except RuntimeError as error:  # A password, or a method that Python lacks (Deflate64).
            raise NextwordError(
                f"Cannot read {self.name}: it is encrypted, or packed in an unusual way. "
                "Unzip the archive first."
            ) from error


class Spool(Stream):
    """A copy of what can be read only once, in a nameless file that no crash can leave behind."""

    def __init__(self, name: str, chunks: Iterable[bytes]) -> None:
        self.file = tempfile.SpooledTemporaryFile(max_size=16_000_000)  # noqa: SIM115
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
