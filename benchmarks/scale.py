"""Time training on large and odd inputs, under memory caps that a watcher enforces.

    uv run python -m benchmarks.scale CORPUS WORK KENLM_BIN [ROW ...]

The first run writes about 3 GB of synthetic text into WORK, which later runs reuse.
"""

import argparse
import filecmp
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from itertools import cycle, islice, product
from multiprocessing import Pool
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

import psutil

from benchmarks.processes import NEXTWORD, run, unpacked, wait_for
from benchmarks.training import write_tokens

PIECE_WORDS = 11_500_000
PLAIN = ("--order", 5, "--prune", "0,0,1", "--no-ranker")


class Outcome(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str
    refusal: str

    def __str__(self) -> str:
        figures = f"{self.seconds:6.1f} s {self.cpu_seconds:6.1f} s CPU {self.megabytes:6.0f} MB"
        return f"{figures}  {self.refusal}".rstrip()


def run_capped(megabytes: int | None, *command: object) -> Outcome:
    """Run a command, and kill it if its resident memory passes the cap."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        began = time.perf_counter()
        child = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors)
        watched = psutil.Process(child.pid)
        with suppress(psutil.Error):
            while watched.status() != psutil.STATUS_ZOMBIE:
                if megabytes and watched.memory_info().rss > megabytes * 1e6:
                    child.kill()
                time.sleep(0.02)
        status, peak, cpu_seconds = wait_for(child)
        seconds = time.perf_counter() - began
        output.seek(0), errors.seek(0)
        refusal = ["", *errors.read().splitlines()][-1] if status else ""
        if megabytes and peak > megabytes:
            refusal = "OVER THE CAP"
        return Outcome(seconds, cpu_seconds, peak, output.read(), refusal)


def show(name: str, outcome: object, remark: str = "") -> None:
    print(f"{name:44} {outcome}  {remark}".rstrip(), flush=True)


class Bench:
    def __init__(self, corpus: Path, work: Path, kenlm: Path) -> None:
        self.work, self.kenlm = work, kenlm
        self.real = unpacked(corpus, "en_US", work)
        self.model = work / "scale.nextword"

    def nextword(self, cap: int | None, *arguments: object) -> Outcome:
        memory = ("--memory", f"{cap}MB") if cap else ()
        return run_capped(cap, NEXTWORD, *arguments, *memory, "--scratch", self.work, "--json")

    def train(self, cap: int | None, inputs: list[Path], flags: tuple = PLAIN) -> Outcome:
        return self.nextword(cap, "train", *inputs, "-o", self.model, "--lang", "en", *flags)

    def cached(self, name: str, make: Callable[[Path], object]) -> Path:
        path, draft = self.work / name, self.work / f"{name}.draft"
        if not path.exists():
            make(draft)
            draft.rename(path)
        return path

    def text(self, pieces: int) -> list[Path]:
        """Return the real text, and pieces that are sampled from its model."""

        def piece(seed: int) -> Path:
            def generate(path: Path) -> None:
                options = ("--model", source, "--words", PIECE_WORDS, "--seed", seed)
                with path.open("wb") as file:
                    command = [NEXTWORD, "generate", *map(str, options)]
                    subprocess.run(command, stdout=file, check=True)

            return self.cached(f"synthetic-{seed}.txt", generate)

        source = self.cached(
            "source.nextword", lambda path: run(NEXTWORD, "train", *self.real, "-o", path, *PLAIN)
        )
        with ThreadPoolExecutor(psutil.cpu_count()) as pool:
            return [*self.real, *pool.map(piece, range(pieces))]

    def lines(self) -> Iterator[bytes]:
        for path in cycle(self.real):
            with path.open("rb") as file:
                yield from file

    @cached_property
    def small(self) -> Outcome:
        outcome = self.train(2000, self.real)
        show("23M words, 2GB", outcome)
        return outcome

    def same_bytes(self, name: str, flags: tuple) -> None:
        free = self.train(None, self.real, flags)
        show(f"{name}, no cap", free)
        expected = self.model.replace(self.work / "uncapped.nextword")
        capped = self.train(500, self.real, flags)
        is_same = not capped.refusal and filecmp.cmp(expected, self.model, shallow=False)
        verdict = "the same bytes" if is_same else "NOT THE SAME BYTES"
        show(f"{name}, 500MB", capped, f"{capped.seconds / free.seconds:.2f}x the time, {verdict}")


def words_of(outcome: Outcome) -> int:
    if outcome.refusal:
        sys.exit(str(outcome))
    return json.loads(outcome.output)["trained_on"]["words"]


def kenlm(bench: Bench) -> None:
    files = bench.text(7)

    def tokenize(path: Path) -> None:
        with Pool(1) as pool:  # A child's peak memory counts its parent's, so this one stays small.
            pool.apply(write_tokens, (files, path))

    tokens = bench.cached("tokens-102M.txt", tokenize)
    arpa, trie = bench.work / "scale.arpa", bench.work / "scale.trie"
    room = ("-S", f"{2 * 10**9 // 1024}K", "-T", bench.work)
    estimate = ("-o", 5, "--prune", 0, 0, 1, *room, "--text", tokens, "--arpa", arpa)
    pack = ("-q", 8, "-b", 8, "-a", 22, *room, "trie", arpa, trie)
    steps = {
        "lmplz": run_capped(None, bench.kenlm / "lmplz", *estimate),
        "build_binary": run_capped(None, bench.kenlm / "build_binary", *pack),
    }
    for path in (arpa, trie):
        path.unlink(missing_ok=True)
    for name, step in steps.items():
        show(f"KenLM {name}, 2GB", step)
    ours = bench.train(2000, files)
    ratio = sum(step.seconds for step in steps.values()) / ours.seconds
    show(f"{words_of(ours) / 1e6:.0f}M words, 2GB", ours, f"{ratio:.1f}x KenLM")


def large(bench: Bench) -> None:
    files = bench.text(18)
    small, big = bench.small, bench.train(2000, files)
    ratio = big.seconds / words_of(big) / (small.seconds / words_of(small))
    show(f"{words_of(big) / 1e6:.0f}M words, 2GB", big, f"{ratio:.2f}x the time per word")


def tight(bench: Bench) -> None:
    bench.same_bytes("23M words", PLAIN)


def ranker(bench: Bench) -> None:
    bench.same_bytes("23M words with the ranker", ())


def report(bench: Bench) -> None:
    page = bench.work / "scale.html"
    show("explore, 23M words, 800MB", bench.nextword(800, "explore", *bench.real, "-o", page))


def counts(bench: Bench) -> None:
    file = bench.work / "scale.counts"
    outcome = bench.nextword(2000, "count", *bench.real, "-o", file)
    show("count, 23M words, 2GB", outcome, f"a file of {file.stat().st_size / 1e6:.0f} MB")
    show("train from that file, 2GB", bench.train(2000, [file]))
    file.unlink()


def odd(bench: Bench, name: str, file_name: str, chunks: Iterator[bytes]) -> None:
    def write(path: Path) -> None:
        with path.open("wb") as file:
            file.writelines(chunks)

    path = bench.cached(file_name, write)
    for cap in (2000, 500):
        show(f"{name}, {cap}MB", bench.train(cap, [path]))


def long_line(bench: Bench) -> None:
    def chunks() -> Iterator[bytes]:
        lines, size = bench.lines(), 0
        while size < 200_000_000:
            line = next(lines).rstrip() + b" "
            size += len(line)
            yield line

    odd(bench, "One 200 MB line", "long-line.txt", chunks())


def distinct(bench: Bench) -> None:
    words = map("".join, product(ascii_lowercase, repeat=6))
    lines = (" ".join(islice(words, 20)).encode() + b"\n" for _ in range(500_000))
    odd(bench, "10M distinct words", "distinct.txt", lines)


def repeated(bench: Bench) -> None:
    odd(bench, "One word 50M times", "repeated.txt", (b"word " * 10_000 for _ in range(5000)))


def many_files(bench: Bench) -> None:
    def write(folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        lines = bench.lines()
        for number in range(20_000):
            (folder / f"{number}.txt").write_bytes(b"".join(islice(lines, 5)))

    show("20,000 small files, 500MB", bench.train(500, [bench.cached("small-files", write)]))


ODD_ROWS = (long_line, distinct, repeated, many_files)
ROWS = {
    row.__name__.replace("_", "-"): row
    for row in (kenlm, large, tight, ranker, report, counts, *ODD_ROWS)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("corpus", "work", "kenlm"):
        parser.add_argument(name, type=Path)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"of {', '.join(ROWS)}; default all")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - ROWS.keys():
        parser.error(f"there is no row {min(unknown)}")
    bench = Bench(arguments.corpus, arguments.work, arguments.kenlm)
    # No row pays for compiling.
    run(NEXTWORD, "train", bench.real[0], "--first-lines", 3000, "-o", bench.model)
    for name in arguments.rows or ROWS:
        ROWS[name](bench)


if __name__ == "__main__":
    main()
