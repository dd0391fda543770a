"""Measure accuracy in each language, with and without the ranker, and that of the starter model.

uv run python -m benchmarks.accuracy CORPUS WORK
"""

import argparse
from pathlib import Path

import nextword
from benchmarks.processes import unpacked

LOCALES = ("en_US", "de_DE", "fi_FI", "ru_RU")
FIGURES = ("top1", "top3", "saved", "cased", "p50_us", "p99_us")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("work", type=Path)
    corpus, work = vars(parser.parse_args()).values()

    def report(name: str, predictor: nextword.Predictor, locale: str) -> None:
        mean = nextword.evaluate(predictor, sorted(corpus.glob(f"dev/{locale}.*.txt")))["mean"]
        print(f"{name:22}", *(f"{mean[figure]:8.2f}" for figure in FIGURES))

    print(" " * 22, *(f"{figure:>8}" for figure in FIGURES))
    report("starter", nextword.load(), "en_US")
    for locale in LOCALES:
        for ranker in (False, True):
            files, model = unpacked(corpus, locale, work), work / "accuracy.nextword"
            predictor = nextword.train(files, model, ranker=ranker)
            report(locale if ranker else f"{locale} --no-ranker", predictor, locale)


if __name__ == "__main__":
    main()
