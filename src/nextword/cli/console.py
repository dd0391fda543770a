"""Results on standard output; progress and notices on standard error."""

import errno
import functools
import json
import math
import os
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from nextword.errors import NextwordError
from nextword.progress import Progress

_MOST_NOTES = 12
_SECONDS_BETWEEN_LINES = 60
_WRITE_ERRORS = {errno.EBADF, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.ENOSPC, errno.EPIPE}


@contextmanager
def standard_streams() -> Iterator[None]:
    """Set up the streams for a command, and turn a failure to print into a message."""
    # Python gives None for a stream that was closed when the process started.
    sys.stdin = sys.stdin or open(os.devnull)  # noqa: PTH123, SIM115
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: PTH123, SIM115
    if not sys.stdout:
        raise NextwordError(f"Standard output is closed. To discard it, send it to {os.devnull}.")
    # A pipe's own encoding, on Windows or in the C locale, cannot hold every word.
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except OSError as error:
        # Whatever writes a file explains its own errors, so a nameless one comes from printing.
        if error.filename or error.errno not in _WRITE_ERRORS:
            raise
        # Python would fail again as it exits, on what is left in the buffer.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno == errno.EPIPE:  # The reader, such as `head`, has all that it wants.
            sys.exit(1)
        raise NextwordError(f"Cannot write to standard output: {error.strerror}.") from error


def notify(message: str) -> None:
    print(message, file=sys.stderr)


def notify_of_reading(notes: Sequence[str], repairs: Mapping[str, int] | None = None) -> None:
    for note in notes[:_MOST_NOTES]:
        notify(note)
    if len(notes) > _MOST_NOTES:
        notify(f"... and {len(notes) - _MOST_NOTES:,} more such notes.")
    if repairs:
        notify(f"Input: {describe_repairs(repairs)}")


def describe_repairs(repairs: Mapping[str, int]) -> str:
    return "; ".join(f"{what}: {count:,}" for what, count in repairs.items())


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """Print the first column flush left and the others flush right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for label, *cells in rows:
        padded = (cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True))
        print("  ".join([label.ljust(widths[0]), *padded]).rstrip())


def print_facts(facts: dict[str, str]) -> None:
    width = max(map(len, facts))
    for label, fact in facts.items():
        print(f"{label:{width}}  {fact}")


@functools.cache
def start_numba() -> None:
    """Load Numba quickly, and have it say so, once, if a kernel turns out not to be cached."""
    if "scipy" not in sys.modules:
        # Numba takes a quarter of a second to look for SciPy's BLAS, which no kernel uses.
        sys.modules["scipy"] = None  # type: ignore[assignment]
        try:
            import numba.np.arraymath  # noqa: F401
        finally:
            del sys.modules["scipy"]
    from numba.core import event

    class Announcer(event.Listener):
        announced = False

        def on_start(self, compiling: Any) -> None:
            if self.announced:
                return
            self.announced = True
            if compiling.data["dispatcher"].stats.cache_path:
                notify("Compiling for this machine. Later runs start at once.")
            else:
                notify("Compiling. To keep the result, set NEXTWORD_CACHE to a writable folder.")

        def on_end(self, _: object) -> None:
            pass

    event.register("numba:compile", Announcer())  # type: ignore[no-untyped-call]


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """Yield a reporter that draws a bar for each stage on a terminal, or prints a few lines."""
    start_numba()
    stages: dict[str, Any] = {}
    if not sys.stderr.isatty():

        def name_stage(stage: str, share: float) -> None:
            now = time.monotonic()
            if stage not in stages:
                notify(f"{stage}...")
            began, first_share, told = stages.setdefault(stage, (now, share, now))
            if now - told >= _SECONDS_BETWEEN_LINES and first_share < share < 1:
                minutes = (now - began) * (1 - share) / (share - first_share) / 60
                notify(f"{stage}: {share:.0%}, about {math.ceil(minutes)} min left")
                stages[stage] = began, first_share, now

        yield name_stage
        return

    from rich import progress
    from rich.console import Console

    label = progress.TextColumn("{task.description}", markup=False)
    columns = (
        label,
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
    )
    with progress.Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as bars:

        def draw(stage: str, share: float) -> None:
            if stage not in stages:
                stages[stage] = bars.add_task(stage, total=1)
            bars.update(stages[stage], completed=share)

        yield draw
