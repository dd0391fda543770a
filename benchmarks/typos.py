"""Measure typo tolerance: what it finds, how fast, and what it costs on clean text.

    uv run python -m benchmarks.typos CORPUS en.nextword

CORPUS is a folder with dev/en_US.*.txt.
"""

import argparse
import random
import re
import statistics
import string
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import nextword
from nextword.cli.console import print_table
from nextword.evaluation.report import score_lines

WORD = re.compile(r"(?<![\w'’@#])[A-Za-z]{5,}(?![\w'’])")
LAST_WORD = re.compile(WORD.pattern + r"(?= \w+)")


def with_typo(word: str, chance: random.Random) -> str:
    """Insert, drop, replace or swap letters, each as likely, anywhere in the word."""
    while True:
        at, letter = chance.randrange(len(word) + 1), chance.choice(string.ascii_lowercase)
        head, tail = word[:at], word[at:]
        endings = [letter + tail, tail[1:], letter + tail[1:], tail[1:2] + tail[:1] + tail[2:]]
        typo = head + chance.choice(endings)
        if typo.lower() != word.lower() and (tail or len(typo) > len(word)):
            return typo


def mistyped(lines: list[str], pattern: re.Pattern[str]) -> Iterator[tuple[str, str, str, str]]:
    """Yield the text before each long word, the word, a typo of it, and the rest of the line."""
    chance = random.Random(0)
    for line in lines:
        for word in pattern.finditer(line):
            yield line[: word.start()], word[0], with_typo(word[0], chance), line[word.end() :]


def is_offered(predictor: nextword.Predictor, text: str, word: str) -> bool:
    return word.lower() in [found.word.lower() for found in predictor.suggest(text)]


def in_the_typed_word(predictor: nextword.Predictor, lines: list[str]) -> dict[str, float]:
    hits, seconds = [], []
    for before, word, typo, _ in mistyped(lines, WORD):
        began = time.perf_counter()
        hits.append(is_offered(predictor, before + typo, word))
        seconds.append(time.perf_counter() - began)
    return {
        "Mistyped word among three, % (at least 85)": 100 * statistics.fmean(hits),
        "  median, µs": 1e6 * np.percentile(seconds, 50),
        "  99th percentile, µs (at most 1,000)": 1e6 * np.percentile(seconds, 99),
    }


def in_the_context(predictor: nextword.Predictor, lines: list[str]) -> dict[str, float]:
    hits = [
        [is_offered(predictor, f"{before}{x} ", re.split(r"[^\w']", rest)[1]) for x in (typo, word)]
        for before, word, typo, rest in mistyped(lines, LAST_WORD)
    ]
    wrong, right = 100 * np.mean(hits, axis=0)
    return {"Top-3 after a mistyped word, %": wrong, "  after the same words spelled right": right}


def on_clean_text(predictor: nextword.Predictor, lines: list[str]) -> dict[str, float]:
    figures = score_lines(predictor, "clean text", [lines]).figures()
    seconds = []
    for line in lines:
        for cursor in range(len(line) + 1):
            text = line[:cursor]
            began = time.perf_counter()
            predictor.suggest(text)
            seconds.append(time.perf_counter() - began)
    return {
        "Clean top-3, % (loses at most 0.1)": figures["top3"],
        "Clean keystrokes saved, % (loses at most 0.1)": figures["saved"],
        "  median while saving them, µs": figures["p50_us"],
        "  99th percentile, µs": figures["p99_us"],
        "  median after every character, µs": 1e6 * np.percentile(seconds, 50),
        "  99th percentile of those, µs": 1e6 * np.percentile(seconds, 99),
    }


def measure(model: Path, lines: list[str], typos: bool) -> dict[str, float]:
    figures = {}
    for part in (in_the_typed_word, in_the_context, on_clean_text):
        predictor = nextword.load(model, typos=typos)
        predictor.suggest("warmm upp thsi")
        predictor.suggest("warm up")
        figures |= part(predictor, lines)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("model", type=Path)
    parser.add_argument("--lines", type=int, default=1000, help="from each file")
    arguments = parser.parse_args()
    files = sorted(arguments.corpus.glob("dev/en_US.*.txt"))
    if not files:
        parser.error(f"{arguments.corpus} has no dev/en_US.*.txt")
    texts = [file.read_text("utf-8").split("\n")[: arguments.lines] for file in files]
    off, on = ([measure(arguments.model, lines, x) for lines in texts] for x in (False, True))
    rows = [(f"Mean of {len(files)} files", "typos off", "typos on", "change")]
    for name in on[0]:
        before, after = (statistics.fmean(one[name] for one in side) for side in (off, on))
        rows.append((name, f"{before:.2f}", f"{after:.2f}", f"{after - before:+.2f}"))
    print_table(rows)


if __name__ == "__main__":
    main()
