"""Measure `train --base starter` and learning on small corpora, in keystrokes saved.

    uv run python -m benchmarks.base CORPORA EVERYDAY...

CORPORA is the folder of that name in nltk_data. EVERYDAY are files of ordinary English. The blend
is an even average of the best ten words of the starter and of the model that was trained alone.
"""

import argparse
import itertools
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import nextword
from benchmarks.small_corpora import for_testing, take
from nextword.cli.console import print_table
from nextword.evaluation.typist import Suggest, Typist

SIZES = (5_000, 30_000, 150_000)


def blend(*predictors: nextword.Predictor) -> Suggest:
    def suggest(text: str, k: int) -> list[nextword.Suggestion]:
        totals: Counter[tuple[str, int]] = Counter()
        for predictor in predictors:
            for word, probability, start in predictor.suggest(text, 10):
                totals[word.lower(), start] += probability / len(predictors)
        return [nextword.Suggestion(word, p, start) for (word, start), p in totals.most_common(k)]

    return suggest


def type_lines(lines: list[str], *rivals: Suggest) -> tuple[list[float], list[float]]:
    """Return each one's keystrokes saved, and its median time. They take turns, line by line."""
    typists = [Typist(suggest) for suggest in rivals]
    saved = [[typist.type_line(line).saved for typist in typists] for line in lines]
    shares = [100 * sum(own) / sum(map(len, lines)) for own in zip(*saved, strict=True)]
    return shares, [statistics.median(typist.seconds) for typist in typists]


def measure(
    starter: nextword.Predictor, learned: list[str], typed: list[str], everyday: list[str]
) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder, starter.session(Path(folder, "me.db")) as session:
        alone = nextword.train(iter(learned), Path(folder, "alone.nextword"))
        began = time.process_time()
        on_base = nextword.train(iter(learned), Path(folder, "both.nextword"), base="starter")
        seconds = time.process_time() - began
        session.learn("\n".join(learned))
        rivals = starter.suggest, alone.suggest, blend(starter, alone)
        saved, times = type_lines(typed, *rivals, on_base.suggest, session.suggest)
    return {
        **dict(zip(("starter", "alone", "blend", "--base", "learned"), saved, strict=True)),
        "--base ahead": saved[3] - max(saved[:3]),
        "learned behind": saved[3] - saved[4],
        "everyday": type_lines(everyday, on_base.suggest)[0][0],
        "CPU s": seconds,
        "time a key": times[3] / times[0],
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpora", type=Path)
    parser.add_argument("everyday", type=Path, nargs="+")
    parser.add_argument("--words", type=int, default=5000, help="to type of each kind")
    arguments = parser.parse_args()
    starter, words = nextword.load(), arguments.words
    everyday = [
        line
        for file in arguments.everyday
        for line in take(file.read_text("utf-8").splitlines(), words // len(arguments.everyday))
    ]
    results = {}
    for corpus, size in itertools.product(for_testing(arguments.corpora), SIZES):
        name, typed = f"{corpus.name}, {size:,}", take(corpus.to_type, words)
        results[name] = measure(starter, take(corpus.to_learn, size), typed, everyday)
        print(name, {key: round(x, 2) for key, x in results[name].items()}, file=sys.stderr)
    columns = [*next(iter(results.values()))]
    results["Mean"] = {key: statistics.fmean(x[key] for x in results.values()) for key in columns}
    rows = ([name, *(f"{row[key]:.2f}" for key in columns)] for name, row in results.items())
    print_table([["", *columns], *rows])
    print(f"On everyday text the starter saves {type_lines(everyday, starter.suggest)[0][0]:.2f}.")


if __name__ == "__main__":
    main()
