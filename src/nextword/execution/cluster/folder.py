"""The folder in which the results of a run wait, where every worker can reach them."""

import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

import fsspec
from numpy.typing import NDArray

from nextword.execution.cluster.jobs import SharedFile, unreachable
from nextword.execution.storage import Stored, write_arrays
from nextword.files import is_left_by_dead_process, own_name

_OWNER_ONLY = 0o700


class SharedFolder:
    """Every try of a job writes new files, so what a dying worker leaves is never read."""

    def __init__(self, parent_url: str) -> None:
        prefix = f".nextword-{socket.gethostname()}-"
        try:
            self._filesystem, parent = fsspec.url_to_fs(parent_url)
            self._path = f"{parent}/{own_name(prefix)}"
            self._filesystem.makedirs(self._path, exist_ok=True)
            # The files reveal the corpus, so keep them private. Object stores have no chmod.
            if hasattr(self._filesystem, "chmod"):
                self._filesystem.chmod(self._path, _OWNER_ONLY)
            with self.new_file():  # An object store cannot list an empty folder.
                pass
            siblings = self._filesystem.ls(parent, detail=False)
        except (OSError, ValueError, ImportError) as error:
            raise unreachable(parent_url, error) from error
        for path in siblings:
            if is_left_by_dead_process(path.rstrip("/").rpartition("/")[2], prefix):
                self._remove(path)

    def keep(self, *arrays: NDArray[Any]) -> list[Stored]:
        with self.new_file() as (stream, file):
            return write_arrays(stream, file, arrays)

    @contextmanager
    def new_file(self) -> Iterator[tuple[IO[bytes], SharedFile]]:
        file = SharedFile(self._filesystem, f"{self._path}/{secrets.token_hex(12)}")
        try:
            with self._filesystem.open(file.path, "wb") as stream:
                yield stream, file
        except OSError as error:
            raise unreachable(self._path, error) from error

    def remove(self) -> None:
        self._remove(self._path)

    def _remove(self, path: str) -> None:
        with suppress(OSError):  # A job may still be writing. The next run will try again.
            self._filesystem.rm(path, recursive=True)
