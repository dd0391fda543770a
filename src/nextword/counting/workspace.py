"""Where the jobs of a stage run, and where their results wait for the next stage."""

import copy
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self, TypeVar

import numba

from nextword.progress import Progress, silent

Item = TypeVar("Item")
Result = TypeVar("Result")

_SLICE = 1 << 18


class Workspace:
    """Runs jobs on threads. Results come in the order of the jobs, so threads change no byte."""

    def __init__(self, threads: int | None = None, progress: Progress = silent) -> None:
        self.threads = threads or numba.config.NUMBA_DEFAULT_NUM_THREADS  # type: ignore[attr-defined]
        self.progress = progress
        self._pool = ThreadPoolExecutor(self.threads)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def without_progress(self) -> Self:
        quiet = copy.copy(self)
        quiet.progress = silent
        return quiet

    def stream(self, job: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Yield `job(item)` for each item, reading only a few items ahead."""
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(self._pool.submit(job, item))
            if len(running) > 2 * self.threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()

    def run(self, stage: str, job: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
        results = []
        for result in self.stream(job, items):
            results.append(result)
            self.progress(stage, len(results) / len(items))
        return results

    def run_in_slices(self, job: Callable[[int, int], None], count: int) -> None:
        """Call `job(first, stop)` on slices that together cover `range(count)`."""
        size = min(_SLICE, count // (16 * self.threads) + 1024)
        firsts = range(0, count, size)
        deque(self.stream(lambda first: job(first, min(first + size, count)), firsts), maxlen=0)
