"""Timing whole processes."""

import lzma
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

NEXTWORD = Path(sys.executable).with_name("nextword")


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """The peak resident memory."""


def run(*command: object, **environment: object) -> Run:
    variables = os.environ | {name: str(value) for name, value in environment.items()}
    began = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), env=variables, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    errors = process.stderr.read()
    status, megabytes, _ = wait_for(process)
    if status:
        sys.exit(f"{command} failed:\n{errors.decode()}")
    return Run(time.perf_counter() - began, megabytes)


def wait_for(process: subprocess.Popen) -> tuple[int, float, float]:
    """Return a child's exit status, its peak resident megabytes, and its CPU seconds."""
    _, status, usage = os.wait4(process.pid, 0)
    return status, usage.ru_maxrss * 1024 / 1e6, usage.ru_utime + usage.ru_stime


def median_run(repeats: int, *command: object) -> Run:
    return sorted(run(*command) for _ in range(repeats))[repeats // 2]


def unpacked(corpus: Path, locale: str, work: Path) -> list[Path]:
    """Return one language's training files as plain text, which is what the peers read."""
    work.mkdir(parents=True, exist_ok=True)
    files = []
    for packed in sorted(corpus.glob(f"train/{locale}.*.txt.xz")):
        files.append(work / packed.stem)
        if not files[-1].exists():
            files[-1].write_bytes(lzma.decompress(packed.read_bytes()))
    return files or sys.exit(f"{corpus} has no train/{locale}.*.txt.xz")
