"""Choosing a method's order, pruning and parameter by k-fold cross-validation."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from nextword.commands import train_command
from nextword.corpus import Reading
from nextword.errors import NextwordError
from nextword.evaluation.report import Figures
from nextword.experiments.bench import Bench, open_bench
from nextword.experiments.charts import draw_tuning
from nextword.experiments.learning import learning_curve
from nextword.experiments.lines import LEAST_LINES, LineSet
from nextword.experiments.results import (
    MOST_TEST_SHARE,
    Hits,
    accuracy,
    lead,
    lead_figures,
)
from nextword.experiments.typing_test import TypingTest
from nextword.options.arguments import TuneArguments
from nextword.options.declaring import check_whole, takes
from nextword.progress import Progress
from nextword.training.options import Options
from nextword.training.smoothing.methods import METHODS


@dataclass
class _Setting:
    options: Options
    folds: list[Hits] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)

    @property
    def hits(self) -> Hits:
        return np.concatenate(self.folds)

    @property
    def settings(self) -> Figures:
        options, parameter = self.options, METHODS[self.options.method].parameter
        own = {parameter.name: options.method_parameter} if parameter else {}
        return {"order": options.order, "prune": options.prune} | own

    def figures(self, best: "_Setting") -> Figures:
        return {
            "settings": self.settings,
            "top3": 100 * accuracy(self.hits).value,
            "interval": accuracy(self.hits).percent_interval(),
            "top3_by_fold": [100 * accuracy(fold).value for fold in self.folds],
            "bytes": round(statistics.fmean(self.sizes)),
            "is_best": self is best,
        } | lead_figures(self.hits, best.hits)


@takes(TuneArguments)
def tune(arguments: TuneArguments) -> Figures:
    """Return the figures of each setting tried, a learning curve, and the best `train` command.

    It works on a sample of `max_words`, and tests on `test_words` from all folds together. The
    options are those of `train`. `chart` names a PNG, SVG or PDF file.

    >>> figures = nextword.tune("notes.txt", orders=[2], prunings=[0], folds=2, method="backoff")
    >>> figures["best"]
    {'order': 2, 'prune': '0'}
    """
    chosen, progress = Options.of(arguments), arguments.progress
    folds, max_words, test_words = arguments.folds, arguments.max_words, arguments.test_words
    check_whole("number of folds", folds, 2, LEAST_LINES)
    check_whole("number of words to tune on", max_words, 1000)
    grid = _grid(chosen, arguments.orders, arguments.prunings)
    with open_bench(arguments) as bench:
        sample = bench.lines.first(max_words)
        splits = [sample.fold(index, folds) for index in range(folds)]
        if not all(len(test) for test, _ in splits):
            raise NextwordError(f"{max_words:,} words are too few lines. Raise --max-words.")
        tests = [(bench.test_on(test.first(test_words / folds)), train) for test, train in splits]
        trials = _cross_validate(
            bench, tests, [[one] for one in grid], "Order and pruning", progress
        )
        best = _smallest_of_the_best(trials)
        if variants := _other_parameters(best.options):
            others = _cross_validate(bench, tests, [variants], "The method's parameter", progress)
            trials, leader = trials + others, _most_accurate(others)
            best = leader if lead(leader.hits, best.hits).interval[0] > 0 else best
        test, train = sample.split(min(test_words / folds, MOST_TEST_SHARE * sample.words))
        curve = learning_curve(bench, train, test, best.options, progress)
    advised = Reading.of(arguments).chosen() | bench.cleaning.chosen() | chosen.chosen()
    advised |= best.settings
    figures = {
        "method": chosen.method,
        "folds": folds,
        "corpus_words": bench.lines.words,
        "sample_words": sample.words,
        "test_words": int(best.hits[:, 1].sum()),
        "trials": [trial.figures(best) for trial in trials],
        "learning_curve": curve,
        "best": best.settings,
        "command": train_command(arguments.inputs, bench.corpus, advised),
        "notes": bench.corpus.notes(),
        "repairs": bench.corpus.repairs(),
    }
    if arguments.chart:
        draw_tuning(figures, arguments.chart)
    return figures


def _grid(base: Options, orders: Sequence[int], prunings: Sequence[Any]) -> list[Options]:
    """Return each order with each pruning, but no model twice."""
    if not all(isinstance(some, list | tuple | range) and some for some in (orders, prunings)):
        raise NextwordError("`orders` and `prunings` are lists, such as [3, 4] and ['0', '0,0,1'].")
    pairs = (replace(base, order=order, prune=prune) for order in orders for prune in prunings)
    grid = []
    for thresholds in dict.fromkeys(options.thresholds(0) for options in pairs):
        # The last count holds for the higher orders.
        counts = thresholds[: thresholds.index(thresholds[-1]) + 1]
        grid.append(replace(base, order=len(thresholds), prune=",".join(map(str, counts))))
    return grid


def _other_parameters(options: Options) -> list[Options]:
    parameter = METHODS[options.method].parameter
    if not parameter or options.method_parameter is not None:
        return []
    changes: list[dict[str, Any]] = [{parameter.name: value} for value in parameter.worth_trying]
    return [replace(options, **change) for change in changes]


def _cross_validate(
    bench: Bench,
    splits: list[tuple[TypingTest, LineSet]],
    families: list[list[Options]],
    stage: str,
    progress: Progress,
) -> list[_Setting]:
    """The options of one family share their counts."""
    trials = [[_Setting(options) for options in family] for family in families]
    progress(stage, 0)
    for fold, (test, train) in enumerate(splits):
        for index, family in enumerate(families):
            for trial, trained in zip(
                trials[index], bench.train_on_one_count(train, family), strict=True
            ):
                trial.folds.append(test.hits(trained.predictor))
                trial.sizes.append(trained.predictor.model.file.size)
            progress(stage, (fold + (index + 1) / len(families)) / len(splits))
    return [trial for family in trials for trial in family]


def _most_accurate(trials: list[_Setting]) -> _Setting:
    return max(trials, key=lambda trial: accuracy(trial.hits).value)


def _smallest_of_the_best(trials: list[_Setting]) -> _Setting:
    """Return the smallest model that is within one standard error of the most accurate."""
    leader = _most_accurate(trials)
    gaps = ((trial, lead(leader.hits, trial.hits)) for trial in trials)
    close = (trial for trial, gap in gaps if gap.value <= gap.error)
    return min(close, key=lambda trial: sum(trial.sizes))
