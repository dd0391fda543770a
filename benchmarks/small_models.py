"""Measure models of a given size, with and without the ranker.

uv run python -m benchmarks.small_models CORPUS WORK
"""

import argparse
from pathlib import Path

import nextword
from benchmarks.processes import NEXTWORD, run, unpacked

TOP3_TARGETS = {"1MB": None, "5MB": 26.5, "28MB": 29.0}
FIGURES = ("top1", "top3", "saved", "cased", "p50_us")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("work", type=Path)
    corpus, work = vars(parser.parse_args()).values()
    files, model = unpacked(corpus, "en_US", work), work / "small.nextword"
    tests = sorted(corpus.glob("dev/en_US.*.txt"))

    print(" " * 18, *(f"{heading:>8}" for heading in ("MB", "train s", *FIGURES, "target")))
    for size, target in TOP3_TARGETS.items():
        for ranker in ("--no-ranker", "--ranker"):
            seconds = run(
                NEXTWORD, "train", *files, "-o", model, "--max-size", size, ranker
            ).seconds
            mean = nextword.evaluate(nextword.load(model), tests)["mean"]
            figures = [model.stat().st_size / 1e6, seconds, *(mean[name] for name in FIGURES)]
            figures += [target] if target and ranker == "--ranker" else []
            print(f"{size:6}{ranker:12}", *(f"{figure:8.2f}" for figure in figures), flush=True)


if __name__ == "__main__":
    main()
