"""A `Workspace` that hands the jobs of `distribute` to the workers of a Dask scheduler."""

import hashlib
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from importlib.metadata import version
from typing import Any

from distributed import Client, KilledWorker
from distributed.client import FutureCancelledError

from nextword.errors import NextwordError
from nextword.execution.cluster.folder import SharedFolder
from nextword.execution.cluster.jobs import run_job
from nextword.execution.workspace import Item, Result, Workspace
from nextword.progress import Progress

_CONNECT_SECONDS, _WORKER_SECONDS = 10, 120
_JOBS_A_THREAD = 3


class ClusterWorkspace(Workspace):
    """Dask runs a job again if its worker dies. Smoothing and writing stay on this machine."""

    is_remote = True

    def __init__(
        self, address: str, folder: str, threads: int | None, progress: Progress, memory: int | None
    ) -> None:
        super().__init__(threads, progress, memory)
        self._address, self._version = address, version("nextword")
        with ExitStack() as opened:
            self.store = self._folder = SharedFolder(folder)
            opened.callback(self._folder.remove)
            self._client = _connect(address, opened)
            self._opened = opened.pop_all()

    def __exit__(self, *error: object) -> None:
        self._opened.close()
        super().__exit__(*error)

    def distribute(
        self, job: Callable[[Item], Result], items: Iterable[Item], cost: Callable[[Item], int]
    ) -> Iterator[Result]:
        content = pickle.dumps(job)
        with self._folder.new_file() as (stream, file):
            stream.write(content)
        digest = hashlib.sha256(content).digest()
        running: deque[Any] = deque()
        try:
            ahead = _JOBS_A_THREAD * max(1, sum(self._client.nthreads().values()))
            for item in items:
                arguments = (file, digest, pickle.dumps(item), self._version)
                running.append(self._client.submit(run_job, *arguments, pure=False))
                if len(running) > ahead:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        except KilledWorker as error:
            raise NextwordError(
                "One job stopped several workers, most likely by their memory limit. "
                "Give a --memory that each thread of a worker can have."
            ) from error
        except (FutureCancelledError, OSError) as error:
            raise NextwordError(
                f"Lost the Dask scheduler at {self._address}. Check that it is running, and that "
                "nextword is installed there and on every worker."
            ) from error


def _connect(address: str, opened: ExitStack) -> Any:
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError) as error:
        raise NextwordError(
            f"Cannot reach a Dask scheduler at {address}. Start one with `dask scheduler`, and "
            "give the address that it prints, such as tcp://HOST:8786."
        ) from error
    opened.callback(client.close)
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError as error:
        raise NextwordError(
            f"The scheduler at {address} has no workers. Start some with `dask worker {address}`."
        ) from error
    return client
