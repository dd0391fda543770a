"""Measure neural mode: accuracy beside each model alone, latency, memory and the warm start.

    uv run python -m benchmarks.neural CORPUS MODEL [--language en_US] [--lines 150]

CORPUS is a folder with dev/LANGUAGE.*.txt, and MODEL an n-gram model trained on other lines.
"""

import argparse
import resource
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

import nextword
from nextword.candidates.neural import DEFAULT_MODEL
from nextword.candidates.neural.mixture import NeuralMixture
from nextword.candidates.neural.weights import Terms
from nextword.cli.console import print_table
from nextword.evaluation.typist import LineScore, Typist

METHODS = ("Mixed", "Neural alone", "N-grams alone")
NEURAL_ONLY = Terms(30, 0, 0, 0, 0, 0)
"""The n-grams then speak only where the neural model has too few words, as at a line's start."""


def mixture_of(predictor: nextword.Predictor) -> NeuralMixture:
    source = predictor.source
    while not isinstance(source, NeuralMixture):
        source = source.below
    return source


class Bench:
    def __init__(self, predictor: nextword.Predictor) -> None:
        self._predictor, self._mixture = predictor, mixture_of(predictor)
        self.keystrokes: dict[str, list[tuple[float, int]]] = defaultdict(list)

    def type_line(self, line: str) -> list[LineScore]:
        """Score a line by each method. The timed one goes first, so that nothing is remembered."""
        scores = [Typist(self._timed).type_line(line)]
        blend = self._mixture.blend
        self._mixture.blend = blend._replace(coefficients=NEURAL_ONLY)
        scores.append(Typist(self._predictor.suggest).type_line(line))
        self._mixture.blend = blend
        return [*scores, Typist(self._predictor.without_neural().suggest).type_line(line)]

    def _timed(self, text: str, k: int) -> list[nextword.Suggestion]:
        passes, began = self._mixture.neural.passes, time.perf_counter()
        suggestions = self._predictor.suggest(text, k)
        cost = time.perf_counter() - began, self._mixture.neural.passes - passes
        self.keystrokes["Inside a word" if self._predictor.cursor(text).typed else "New word"] += [
            cost
        ]
        return suggestions


def percentages(scores: list[LineScore]) -> list[float]:
    total = LineScore(*np.sum(scores, axis=0))
    shares = total.first / total.targets, total.hits / total.targets, total.saved / total.characters
    return [100 * share for share in shares]


def start_seconds(model: Path, neural: str) -> float:
    """Time a new process up to its first suggestion."""
    command = [sys.executable, "-m", "nextword", "predict", "thanks for the", "--model", str(model)]
    began = time.perf_counter()
    subprocess.run([*command, "--neural-model", neural], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("model", type=Path)
    parser.add_argument("--language", default="en_US")
    parser.add_argument("--lines", type=int, default=150, help="of each file")
    parser.add_argument("--neural-model", default=DEFAULT_MODEL)
    args = parser.parse_args()
    files = sorted(args.corpus.glob(f"dev/{args.language}.*.txt"))
    if not files:
        parser.error(f"{args.corpus} has no dev/{args.language}.*.txt")

    # The first start downloads, converts and compiles whatever is missing.
    _, warm_start = (start_seconds(args.model, args.neural_model) for _ in range(2))
    bench = Bench(nextword.load(args.model, neural=args.neural_model))
    figures = {}
    for file in files:
        lines = [line for line in file.read_text(encoding="utf-8").split("\n") if line]
        by_method = zip(*map(bench.type_line, lines[: args.lines]), strict=True)
        figures[file.name] = [percentages(list(scores)) for scores in by_method]
    figures["mean"] = np.mean(list(figures.values()), axis=0).tolist()

    accuracy = [
        [f"{name}: {method}", *(f"{value:.1f}" for value in row)]
        for name, rows in figures.items()
        for method, row in zip(METHODS, rows, strict=True)
    ]
    print_table([["", "Top-1 %", "Top-3 %", "Keystrokes saved %"], *accuracy])
    latency = [["", "Calls", "Median ms", "95% ms", "Without a pass %"]]
    for kind, costs in bench.keystrokes.items():
        seconds, passes = np.transpose(costs)
        values = *(1e3 * np.percentile(seconds, [50, 95])), 100 * np.mean(passes == 0)
        latency.append([kind, f"{len(costs):,}", *(f"{value:.1f}" for value in values)])
    print_table(latency)
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    print(f"Peak memory {peak / 1e6:,.0f} MB; warm start {warm_start:.1f} s")


if __name__ == "__main__":
    main()
