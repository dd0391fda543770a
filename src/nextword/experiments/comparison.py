"""Every method, the ranker, cleaning choices and classifiers, measured on one split of a text."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from nextword.candidates.cursor import WINDOW
from nextword.candidates.ranker.source import has_ranker
from nextword.commands import as_arguments
from nextword.errors import NextwordError
from nextword.evaluation.perplexity import line_surprise
from nextword.evaluation.report import (
    Figures,
    Scores,
    add_up,
    score_lines,
    score_typing,
    with_perplexity,
)
from nextword.evaluation.typist import SLOTS, Suggest, Typist, take
from nextword.experiments.bench import Bench, Trained, open_bench
from nextword.experiments.charts import draw_comparison
from nextword.experiments.classifiers import CLASSES, CONTEXT_WORDS, WordContexts, fit_classifiers
from nextword.experiments.lines import LineSet
from nextword.experiments.results import MOST_TEST_SHARE, lead_figures
from nextword.experiments.typing_test import TypingTest
from nextword.files import PathLike
from nextword.options.arguments import CompareArguments
from nextword.options.declaring import takes
from nextword.prediction.predictor import Predictor
from nextword.progress import Progress
from nextword.training.options import Options
from nextword.training.smoothing.methods import METHODS

CLASSIFIER_WORDS = 100_000
SLOW_TEST_WORDS = 4_000
"""The size of the test for predictors that take milliseconds a call."""

_CLEANINGS: tuple[dict[str, Any], ...] = (
    {"drop_stop_words": True},
    {"drop_punctuation": True},
    {"drop_numbers": True, "drop_urls": True},
    {"split_sentences": True},
)
_WARM_UP_WORDS, _TIMED_WORDS = 2_000, 200


class _Row(NamedTuple):
    scores: Scores
    size: int | None
    seconds: float | None

    def without_perplexity(self) -> "_Row":
        return self._replace(scores=replace(self.scores, surprise=None))


@dataclass
class _Group:
    """Rows that share their training and test lines. Each is compared with the first row."""

    title: str
    train: LineSet
    test: LineSet
    rows: list[_Row]

    def figures(self) -> Figures:
        return {
            "title": self.title,
            "training_words": self.train.words,
            "test_words": self.rows[0].scores.targets,
            "rows": [
                row.scores.figures()
                | {"bytes": row.size, "seconds": row.seconds}
                | lead_figures(row.scores.hits, self.rows[0].scores.hits)
                for row in self.rows
            ],
        }


@takes(CompareArguments)
def compare(arguments: CompareArguments) -> Figures:
    """Train several predictors on one part of a text, and return their figures on another.

    The options of `train` hold for every row. `chart` names a PNG, SVG or PDF file.

    >>> figures = nextword.compare("notes.txt", order=3, test_words=200)
    >>> [row["name"] for row in figures["groups"][0]["rows"]]
    ['kneser-ney', 'katz', 'stupid-backoff', 'interpolation', 'backoff']
    """
    chosen, test_words = Options.of(arguments), arguments.test_words
    with open_bench(arguments) as bench:
        test, train = bench.lines.split(min(test_words, MOST_TEST_SHARE * bench.lines.words))
        contest = _Contest(bench, train, test, chosen, arguments.progress)
        groups = contest.run(arguments.neural)
    figures = {
        "groups": [group.figures() for group in groups],
        "remarks": contest.remarks,
        "notes": bench.corpus.notes(),
        "repairs": bench.corpus.repairs(),
    }
    if arguments.chart:
        draw_comparison(figures, arguments.chart)
    return figures


class _Contest:
    def __init__(
        self, bench: Bench, train: LineSet, test: LineSet, options: Options, progress: Progress
    ) -> None:
        self._bench, self._train, self._test = bench, train, test
        self._typing, self._timed = bench.test_on(test), test.first(_TIMED_WORDS).tolist()
        self._deep = options if options.deep else None
        self._options, self._progress = replace(options, deep=False, effort=1.0), progress
        self.remarks: list[str] = []

    def run(self, neural: bool | PathLike) -> list[_Group]:
        self._progress("Training", 0)
        self._warm_up()
        default = self._bench.train(self._train, self._options)
        self._progress("Training", 1)
        # Early, so that a missing package or a failed download is told soon.
        mixed = [self._neural(default, neural)] if neural else []
        methods = self._collect("Methods", self._methods(default), len(METHODS) + 2)
        cleanings = self._collect("Cleaning", self._cleanings(), len(_CLEANINGS))
        # Cleaning changes the tokens, so these perplexities could not be compared.
        cleanings = [row.without_perplexity() for row in methods[:1] + cleanings]
        return [
            _Group("Methods", self._train, self._test, methods),
            *mixed,
            _Group("Cleaning", self._train, self._test, cleanings),
            self._classifiers(),
        ]

    def _warm_up(self) -> None:
        """Kernels load on first use, which would count against the first row."""
        variants = [Options(method=name) for name in METHODS]
        with suppress(NextwordError):  # Cleaning may leave so few lines no word.
            list(self._bench.train_on_one_count(self._train.first(_WARM_UP_WORDS), variants))

    def _collect(self, stage: str, rows: Iterable[_Row], expected: int) -> list[_Row]:
        collected = []
        self._progress(stage, 0)
        for row in rows:
            collected.append(row)
            self._progress(stage, len(collected) / expected)
        self._progress(stage, 1)
        return collected

    def _methods(self, default: Trained) -> Iterator[_Row]:
        others = (replace(self._options, method=name, discount=None) for name in list(METHODS)[1:])
        models = self._bench.train_on_one_count(self._train, [self._options, *others])
        for name, trained in zip(METHODS, models, strict=True):
            yield self._measure(name, trained, self._typing)
        if reason := default.predictor.model.settings.get("ranker_left_out"):
            self.remarks.append(f"The ranker is left out: {reason}.")
        elif self._options.ranker:
            name = f"{self._options.method} + ranker"
            yield self._measure(name, default, self._typing).without_perplexity()
        if self._deep:
            deep = self._bench.train(self._train, self._deep)
            if reason := deep.predictor.model.settings.get("deep_left_out"):
                self.remarks.append(f"The deep model is left out: {reason}.")
            else:
                name = f"{self._options.method} + deep"
                yield self._measure(name, deep, self._typing).without_perplexity()

    def _cleanings(self) -> Iterator[_Row]:
        options = replace(self._options, ranker=False)
        for changes in _CLEANINGS:
            flags = " ".join(as_arguments(changes))
            cleaning = replace(self._bench.cleaning, **changes)
            if cleaning == self._bench.cleaning:
                continue
            try:
                trained = self._bench.train(self._train, options, cleaning)
            except NextwordError as error:
                self.remarks.append(f"{flags} is left out. {error}")
            else:
                yield self._measure(flags, trained, self._typing, keystrokes=False)

    def _neural(self, trained: Trained, neural: bool | PathLike) -> _Group:
        model, test = trained.predictor.model, self._test.first(SLOW_TEST_WORDS)
        self._progress("Pretrained model", 0)
        mixed = Predictor(model, typos=False, neural=neural)
        plain = self._measure(
            "without --neural", trained, self._bench.test_on(test), keystrokes=False
        )
        scores = score_typing(mixed.suggest, "--neural", [test.tolist()], keystrokes=False)
        rows = [plain.without_perplexity(), _Row(scores, None, None)]
        self._progress("Pretrained model", 1)
        return _Group("A pretrained model", self._train, test, rows)

    def _classifiers(self) -> _Group:
        train, test = self._train.first(CLASSIFIER_WORDS), self._test.first(SLOW_TEST_WORDS)
        options = Options(order=CONTEXT_WORDS + 1, ranker=False, seed=self._options.seed)
        ngrams = self._bench.train(train, options)

        typing = self._bench.test_on(test)

        def rows() -> Iterator[_Row]:
            yield self._measure(
                f"{options.method}, order {options.order}", ngrams, typing, keystrokes=False
            )
            examples = WordContexts(ngrams.predictor, train.tolist())
            contexts = examples.before(target.before(WINDOW) for target in typing.targets)
            for one in fit_classifiers(examples, options.seed):
                offers = zip(typing.targets, one.best_words(contexts, SLOTS), strict=True)
                lines = typing.score(take(target, 0, words) for target, words in offers)
                scores = add_up(
                    one.name, lines, self._times(one.suggest, keystrokes=False), keystrokes=False
                )
                yield _Row(scores, one.size, one.seconds)

        self.remarks.append(
            f"The classifiers see the last {CONTEXT_WORDS} tokens, and choose among the "
            f"{CLASSES:,} most frequent words."
        )
        return _Group("Classifiers", train, test, self._collect("Classifiers", rows(), 4))

    def _measure(
        self, name: str, trained: Trained, test: TypingTest, *, keystrokes: bool = True
    ) -> _Row:
        predictor, model = trained.predictor, trained.predictor.model
        if has_ranker(model):
            scores = score_lines(predictor, name, [test.lines], keystrokes=keystrokes)
        else:
            lines = test.line_scores(predictor, keystrokes=keystrokes)
            times = self._times(predictor.suggest, keystrokes=keystrokes)
            scores = add_up(name, lines, times, keystrokes=keystrokes)
            scores = with_perplexity(scores, model, line_surprise(model, test.lines))
        return _Row(scores, model.file.size, trained.seconds)

    def _times(self, suggest: Suggest, *, keystrokes: bool) -> Sequence[float]:
        """Return the seconds of single calls, on the first test lines."""
        suggest("warm up ", SLOTS)
        typist = Typist(suggest, keystrokes=keystrokes)
        for line in self._timed:
            typist.type_line(line)
        return typist.seconds or [0.0]
