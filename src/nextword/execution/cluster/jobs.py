"""What a worker runs. The scheduler imports this file too, so it loads no kernels."""

import functools
import hashlib
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from nextword.errors import NextwordError


@dataclass(frozen=True)
class SharedFile:
    filesystem: Any
    path: str

    def read(self, first: int | None = None, stop: int | None = None) -> bytes:
        try:
            return self.filesystem.cat_file(self.path, start=first, end=stop)
        except OSError as error:
            raise unreachable(self.path, error) from error

    def read_into(self, buffer: memoryview, offset: int) -> None:
        buffer[:] = self.read(offset, offset + len(buffer))


def unreachable(path: str, error: Exception) -> NextwordError:
    return NextwordError(
        f"Cannot use {path}: {getattr(error, 'strerror', None) or error}. In --scratch, name a "
        "folder or URL with room, which this machine and every worker can read and write."
    )


def run_job(file: SharedFile, digest: bytes, item: bytes, client_version: str) -> Any:
    """A stage's job holds arrays as large as the vocabulary, so it comes in a file, and once."""
    return _load_job(file, digest, client_version)(pickle.loads(item))


@functools.lru_cache(maxsize=2)
def _load_job(file: SharedFile, digest: bytes, client_version: str) -> Callable[[Any], Any]:
    if version("nextword") != client_version:
        raise NextwordError(
            f"A worker has nextword {version('nextword')}, and this machine {client_version}. "
            "Install the same version on both."
        )
    content = file.read()
    # Unpickling runs code, so being able to write to the folder must not be enough to supply it.
    if hashlib.sha256(content).digest() != digest:
        raise NextwordError(f"{file.path} was changed during the run. Name another --scratch.")
    return pickle.loads(content)
