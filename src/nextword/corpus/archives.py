"""The members of zip and tar archives, as streams."""

import functools
import pickle
import re
import threading
import uuid
import weakref
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from typing import IO, Any

from nextword.corpus.streams import Stream, explained
from nextword.errors import NextwordError

ZIP_SIGNATURE = b"PK\x03\x04"
_TAR_SIGNATURE = re.compile(rb"(?s).{257}ustar(\0|  \0)")
# Word, Excel, OpenDocument and EPUB files are zip archives too.
_DOCUMENT_MEMBERS = {"[Content_Types].xml", "mimetype"}


def members_of(stream: Stream) -> dict[str, Stream]:
    """Return the files of an archive by their paths in it, and nothing for any other stream."""
    with stream.open() as file:
        head = file.read(512)
    kind = _Zip if head.startswith(ZIP_SIGNATURE) else _Tar if _TAR_SIGNATURE.match(head) else None
    if kind is None:
        return {}
    archive = kind(stream, uuid.uuid4())
    with explained(stream.name):
        entries = {path.removeprefix("./"): entry for path, entry in archive.entries().items()}
    total = sum(size for size, _ in entries.values())
    stream.check_unpacked(total)
    # Members share the archive's limit, so that nesting does not multiply it.
    growth = stream.unpacked_limit() / max(total, 1)
    return {
        path: Member(f"{stream.name}/{path}", size, archive, entry, limit=round(size * growth))
        for path, (size, entry) in sorted(entries.items())
    }


@contextmanager
def open_zipped_document(stream: Stream) -> Iterator[IO[bytes]]:
    """Open a docx or xlsx file, unless its parts unpack to too much."""
    with explained(stream.name), stream.unpacked().open_stored() as file:
        # zipfile never gives more of a part than the size that is stated here.
        stream.check_unpacked(sum(part.file_size for part in zipfile.ZipFile(file).infolist()))
        yield file


class _Archive(ABC):
    """What the members of an archive share, so that it is opened and unpacked only once."""

    def __init__(self, stream: Stream, identity: uuid.UUID) -> None:
        self._stream, self._identity = stream, identity
        self._lock = threading.Lock()
        self._opened: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _on_worker, (type(self), pickle.dumps(self._stream), self._identity)

    @property
    def opened(self) -> Any:
        with self._lock:
            if self._opened is None:
                self._opened = self._open(self._stream.unpacked())
            return self._opened

    @abstractmethod
    def _open(self, unpacked: Stream) -> Any: ...

    @abstractmethod
    def entries(self) -> dict[str, tuple[int, Any]]:
        """Return by path the size of each file, and what `open_member` needs to find it."""

    @abstractmethod
    def open_member(self, entry: Any) -> AbstractContextManager[IO[bytes]]: ...


@functools.lru_cache(maxsize=2)
def _on_worker(kind: type[_Archive], stream: bytes, identity: uuid.UUID) -> _Archive:
    """A cluster's worker gets many jobs from one archive, and must not unpack it for each."""
    return kind(pickle.loads(stream), identity)


class _Zip(_Archive):
    def _open(self, unpacked: Stream) -> zipfile.ZipFile:
        files = ExitStack()
        weakref.finalize(self, files.close)
        return zipfile.ZipFile(files.enter_context(unpacked.open_stored()))

    def entries(self) -> dict[str, tuple[int, Any]]:
        if not _DOCUMENT_MEMBERS.isdisjoint(self.opened.namelist()):
            return {}
        files = (info for info in self.opened.infolist() if not info.is_dir())
        return {info.filename: (info.file_size, info.filename) for info in files}

    def open_member(self, entry: str) -> IO[bytes]:
        try:
            return self.opened.open(entry)
        except RuntimeError as error:  # A password, or a method that Python lacks (Deflate64).
            raise NextwordError(
                f"Cannot read {self._stream.name}/{entry}: it is encrypted, or packed in an "
                "unusual way. Unzip the archive first."
            ) from error


class _Tar(_Archive):
    def _open(self, unpacked: Stream) -> Stream:
        return unpacked

    def entries(self) -> dict[str, tuple[int, Any]]:
        with self._tar_file() as tar:
            return {info.name: (info.size, info) for info in tar if info.isfile()}

    @contextmanager
    def open_member(self, entry: Any) -> Iterator[IO[bytes]]:
        with self._tar_file() as tar, tar.extractfile(entry) as file:
            yield file

    @contextmanager
    def _tar_file(self) -> Iterator[Any]:
        import tarfile

        with self.opened.open_stored() as file:
            try:
                yield tarfile.TarFile(fileobj=file, errors="replace")
            except tarfile.TarError as error:
                raise EOFError(error) from error


@dataclass
class Member(Stream):
    archive: _Archive
    entry: Any

    def open_stored(self) -> AbstractContextManager[IO[bytes]]:
        return self.archive.open_member(self.entry)

    def unpacked(self) -> Stream:
        # Seeking back in a zip's member inflates it again from its start.
        return self.unpacked_copy() if isinstance(self.archive, _Zip) else super().unpacked()
