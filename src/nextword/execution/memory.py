"""The cap on a run's resident memory, and how much of it is left for the next stage."""

import threading
import weakref
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from nextword.errors import NextwordError
from nextword.execution.heap import limit_heap_slack, return_freed_memory

MB = 10**6
_DEFAULT_SHARE = 0.7
# Kernels load, and the allocator keeps freed blocks, after a stage has measured what it may take.
_MARGIN, _MARGIN_SHARE = 30 * MB, 0.03
_LEAST_FOR_JOBS = 110 * MB
# Results stay in memory only in half of what is left beyond this.
_AMPLE_FOR_JOBS = 500 * MB
_ALWAYS_HELD = 4 * MB
_HEAP_SLACK = 64 * MB
_CGROUPS, _OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


class Memory:
    """Goes by the measured size of the whole process, as a watcher outside it would."""

    def __init__(self, cap: int | None, threads: int) -> None:
        self._process = psutil.Process()
        used = self.resident()
        self.cap = cap or used + max(int(_DEFAULT_SHARE * available_bytes()), 3 * _LEAST_FOR_JOBS)
        self._allowance = max(_ALWAYS_HELD, (self.cap - used - _AMPLE_FOR_JOBS) // 2)
        self._lock = threading.RLock()
        self.threads = threads
        """Fewer than asked for, where the freed memory that each one keeps would pass the cap."""
        if threads * _HEAP_SLACK > self.cap // 8 and not limit_heap_slack():
            self.threads = min(threads, max(1, self.cap // (2 * _HEAP_SLACK)))
        if (spare := self.spare()) < _LEAST_FOR_JOBS:
            raise self.refusal(_LEAST_FOR_JOBS, spare, "Counting")

    def resident(self) -> int:
        return self._process.memory_info().rss

    def spare(self) -> int:
        """Return the bytes that jobs may take, besides the results that may yet be held."""
        if self.resident() > self.cap // 3:
            return_freed_memory()
        margin = _MARGIN + int(_MARGIN_SHARE * self.cap)
        return self.cap - margin - self.resident() - self._allowance

    def provide(self, size: int, spare: int, purpose: str, advice: str = "") -> int:
        """Return `spare`, raised to `size` at the expense of results to come; or else refuse."""
        with self._lock:
            if size > spare + self._allowance:
                raise self.refusal(size, spare + self._allowance, purpose, advice)
            self._allowance -= max(size - spare, 0)
        return max(size, spare)

    def refusal(self, size: int, spare: int, purpose: str, advice: str = "") -> NextwordError:
        """Return the error for a step that takes `size` bytes where only `spare` are left."""
        # Half of each further byte goes to held results, once there is ample room.
        is_ample = size > _AMPLE_FOR_JOBS / 2 or self.cap > 2 * _AMPLE_FOR_JOBS
        enough = self.cap + max(size - spare, 0) * (2.2 if is_ample else 1.1) + 20 * MB
        return NextwordError(
            f"{purpose} does not fit in {self.cap / MB:,.0f} MB of memory. "
            f"Give --memory {-(-enough // (50 * MB)) * 50:.0f}MB or more{advice}."
        )

    def hold(self, array: object, size: int) -> bool:
        """Tell whether a result may stay in memory, and if so count it for as long as it lives."""
        with self._lock:
            if size > self._allowance:
                return False
            self._allowance -= size
        weakref.finalize(array, self._give_back, size)
        return True

    def _give_back(self, size: int) -> None:
        with self._lock:
            self._allowance += size


def available_bytes() -> int:
    """Return what the machine has free, or less where a container's limit leaves less."""
    return min([psutil.virtual_memory().available, *_left_in_cgroups()])


def _left_in_cgroups() -> Iterator[int]:
    lines = _OWN_CGROUPS.read_text().splitlines() if _OWN_CGROUPS.exists() else []
    for line in lines:
        _, controllers, own = line.split(":", 2)
        if controllers not in ("", "memory"):
            continue
        limit_name = "memory.limit_in_bytes" if controllers else "memory.max"
        # A limit may be set on any group above ours, and a container sees its own as the root.
        for group in (Path(own), *Path(own).parents):
            folder = _CGROUPS / controllers / group.relative_to("/")
            with suppress(OSError, ValueError):  # No such file, or the limit is `max`.
                usage = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                taken = int(usage.get("total_rss" if controllers else "anon", 0))
                yield int((folder / limit_name).read_text()) - taken
