"""How accuracy grows with the amount of text."""

import statistics
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from nextword.errors import NextwordError
from nextword.evaluation.report import Figures
from nextword.experiments.bench import Bench
from nextword.experiments.lines import LineSet
from nextword.experiments.results import accuracy
from nextword.progress import Progress
from nextword.training.options import Options

_STAGE = "Learning curve"
_PARTS = (81, 27, 9, 3, 1)
_REPEATS = 3


def learning_curve(
    bench: Bench, train: LineSet, test: LineSet, options: Options, progress: Progress
) -> list[Figures]:
    """Return the top-3 of disjoint samples, and of bootstrap samples, of growing size.

    A bootstrap sample repeats lines, so a large one scores below a disjoint sample of its size.
    """
    options = replace(options, ranker=False)
    typing, random = bench.test_on(test), np.random.default_rng(options.seed)

    def measure(samples: list[LineSet]) -> Figures:
        models = (bench.train(sample, options).predictor for sample in samples)
        shares = [100 * accuracy(typing.hits(model)).value for model in models]
        return {"top3": statistics.fmean(shares), "samples": shares}

    curve = []
    for done, parts in enumerate(_PARTS):
        progress(_STAGE, done / len(_PARTS))
        disjoint = list(_successive(train, parts))
        drawn = [train.resample(len(train) // parts, random) for _ in range(_REPEATS)]
        try:
            point = {"disjoint": measure(disjoint), "bootstrap": measure(drawn)}
        except NextwordError:  # So small a sample may have no word to keep.
            continue
        curve.append({"words": train.words // parts} | point)
    progress(_STAGE, 1)
    return curve


def _successive(lines: LineSet, parts: int) -> Iterator[LineSet]:
    return (lines.fold(index, parts)[0] for index in range(min(parts, _REPEATS)))
