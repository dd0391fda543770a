"""Where the jobs of a stage run, and where their results wait for the next stage."""

import copy
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import pairwise
from typing import Any, Self, TypeVar

import numba
from numpy.typing import DTypeLike, NDArray

from nextword.execution.allocator import Allocator
from nextword.execution.memory import MB, Memory
from nextword.execution.storage import Scratch, Store
from nextword.files import PathLike
from nextword.progress import Progress, silent

Item = TypeVar("Item")
Result = TypeVar("Result")

_SLICE, _SLICE_UNIT = 1 << 18, 1024
_SLICE_BYTES = 25 * MB
# Shares of the memory cap: the use at which mapped files are paged out, and the size of a window.
_HIGH_WATER, _WINDOW = 0.72, 0.125


class Workspace(Allocator):
    """Runs jobs under a memory cap. Results come in job order, so threads change no byte."""

    is_remote = False
    """Whether `distribute` runs its jobs in other processes."""

    def __init__(
        self,
        threads: int | None = None,
        progress: Progress = silent,
        memory: int | None = None,
        scratch: PathLike | None = None,
    ) -> None:
        threads = threads or numba.config.NUMBA_DEFAULT_NUM_THREADS  # type: ignore[attr-defined]
        self.progress = progress
        self.memory = Memory(memory, threads)
        self.threads = self.memory.threads
        self.scratch = Scratch(self.memory, scratch)
        """Keeps the arrays that only this process reads."""
        self.store: Store = self.scratch
        """Keeps the arrays that the jobs of `distribute` read and write."""
        self._pool = ThreadPoolExecutor(self.threads)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._pool.shutdown(cancel_futures=True)
        self.page_out()

    def without_progress(self) -> Self:
        quiet = copy.copy(self)
        quiet.progress = silent
        return quiet

    def spare(self) -> int:
        """Return the bytes that the jobs of the next stage may take together."""
        self.page_out()
        return self.memory.spare()

    def page_out(self) -> None:
        """Drop the mapped files from memory. Call this before a step that takes much at once."""
        if self.scratch.has_maps:
            self.scratch.page_out()

    def require(self, size: int, purpose: str, advice: str = "") -> None:
        """Refuse to go on unless `size` bytes are spare. `advice` continues the message."""
        self.memory.provide(size, self.spare(), purpose, advice)

    def stream(
        self,
        job: Callable[[Item], Result],
        items: Iterable[Item],
        cost: Callable[[Item], int] | None = None,
    ) -> Iterator[Result]:
        """Yield `job(item)` for each item. Given the bytes of each job, only as many run as fit."""
        return self._on_threads(job, items, cost, self.spare() if cost else 0)

    def distribute(
        self, job: Callable[[Item], Result], items: Iterable[Item], cost: Callable[[Item], int]
    ) -> Iterator[Result]:
        """Like `stream`, for jobs that a cluster could run: they and their items must pickle."""
        return self.stream(job, items, cost)

    def report(self, stage: str, results: Iterable[Result], count: int) -> Iterator[Result]:
        for done, result in enumerate(results, 1):
            self.progress(stage, done / count)
            yield result

    def zeros(self, count: int, dtype: DTypeLike) -> NDArray[Any]:
        """Return an array of any size. To stay under the cap, touch it by slices or windows."""
        return self.scratch.zeros(count, dtype)

    def slices(self, count: int) -> Iterator[slice]:
        # A few contexts may have many extensions to page in, so slices are smaller on disk.
        pieces = 256 if self.scratch.has_maps else 16 * self.threads
        size = min(_SLICE, (count // pieces // _SLICE_UNIT + 1) * _SLICE_UNIT)
        for first in range(0, count, size):
            self.page_out_if_needed()
            yield slice(first, min(first + size, count))

    def run_in_slices(self, job: Callable[[int, int], None], count: int) -> None:
        """Call `job(first, stop)` on slices that together cover `range(count)`."""
        parts, free_bytes = self.slices(count), int(_WINDOW * self.memory.cap)
        done = self._on_threads(
            lambda own: job(own.start, own.stop), parts, lambda _: _SLICE_BYTES, free_bytes
        )
        deque(done, maxlen=0)

    def windows(self, count: int, size: int) -> Sequence[tuple[int, int]]:
        """Cut `count` entries that take `size` bytes into ranges that may be read at random."""
        pieces = -(-size // int(_WINDOW * self.memory.cap)) if self.scratch.has_maps else 1
        return list(pairwise(count * piece // max(pieces, 1) for piece in range(pieces + 1)))

    def page_out_if_needed(self) -> None:
        """Call this between small steps that touch the arrays of `zeros`."""
        if self.memory.resident() > _HIGH_WATER * self.memory.cap:
            self.scratch.page_out()

    def _on_threads(
        self,
        job: Callable[[Item], Result],
        items: Iterable[Item],
        cost: Callable[[Item], int] | None,
        free_bytes: int,
    ) -> Iterator[Result]:
        running: deque[tuple[Future[Result], int]] = deque()
        for item in items:
            size = cost(item) if cost else 0
            while running and (len(running) > 2 * self.threads or size > free_bytes):
                free_bytes += running[0][1]
                yield running.popleft()[0].result()
            if cost:
                self.page_out_if_needed()
            running.append((self._pool.submit(job, item), size))
            free_bytes -= size
        while running:
            yield running.popleft()[0].result()
