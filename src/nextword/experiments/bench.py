"""Training throw-away models on chosen lines, by the same stages as `train`, and timing them."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from nextword.corpus import Cleaning, Corpus, Reading, open_corpus
from nextword.corpus.opening import open_found
from nextword.corpus.overwriting import find_inputs
from nextword.corpus.reading import MIXED
from nextword.counting.ingest import describe_sources, ingest
from nextword.errors import NextwordError
from nextword.execution.resources import Resources
from nextword.execution.workspace import Workspace
from nextword.experiments.charts import chart_output
from nextword.experiments.lines import LineSet
from nextword.experiments.typing_test import TypingTest
from nextword.options.arguments import ExperimentArguments
from nextword.options.declaring import check_whole
from nextword.prediction.predictor import Predictor
from nextword.training.counted import count_text
from nextword.training.estimation import estimate
from nextword.training.options import Options
from nextword.training.pipeline import build_model
from nextword.training.vocabulary import choose_vocabulary


class Trained(NamedTuple):
    predictor: Predictor
    seconds: float


@dataclass
class Bench:
    corpus: Corpus
    lines: LineSet
    """All that the corpus has, before cleaning."""
    cleaning: Cleaning
    _workspace: Workspace
    _scratch: Path

    def test_on(self, lines: LineSet) -> TypingTest:
        return TypingTest(lines.tolist(), self._workspace)

    def train(self, lines: LineSet, options: Options, cleaning: Cleaning | None = None) -> Trained:
        corpus, began = self._as_corpus(lines, cleaning or self.cleaning)
        model = build_model(ingest(corpus, self._workspace), options, self._workspace).open()
        seconds = time.perf_counter() - began
        return Trained(Predictor(model, typos=False), seconds)

    def train_on_one_count(self, lines: LineSet, variants: list[Options]) -> Iterator[Trained]:
        """Train variants that differ only in smoothing, unranked. Each time includes counting."""
        corpus, began = self._as_corpus(lines, self.cleaning)
        text = ingest(corpus, self._workspace)
        vocabulary = choose_vocabulary(text, variants[0], self._workspace)
        counted = count_text(text, vocabulary, variants[0].thresholds(text.words), self._workspace)
        counting = time.perf_counter() - began
        for options in variants:
            began = time.perf_counter()
            model = estimate(counted, options).open()
            seconds = counting + time.perf_counter() - began
            yield Trained(Predictor(model, typos=False), seconds)

    def _as_corpus(self, lines: LineSet, cleaning: Cleaning) -> tuple[Corpus, float]:
        """Return lines as a corpus, and the time at which training on them began."""
        try:
            lines.write(self._scratch)
        except OSError as error:
            raise NextwordError(
                f"Cannot write {self._scratch}: {error.strerror}. Set TMPDIR to another folder."
            ) from error
        began = time.perf_counter()
        language = self.corpus.language or MIXED
        reading = Reading(lang=language, encoding="utf-8", format="text", repair=False)
        corpus = open_corpus(self._scratch, reading, cleaning)
        corpus.sources[0].name = describe_sources(self.corpus)  # For errors.
        return corpus, began


@contextmanager
def open_bench(arguments: ExperimentArguments) -> Iterator[Bench]:
    reading, cleaning = Reading.of(arguments), Cleaning.of(arguments)
    threads = Resources.of(arguments).threads
    check_whole("number of test words", arguments.test_words, 1)
    outputs = [chart_output(arguments.chart)] if arguments.chart else []
    arguments.progress("Reading", 0)
    corpus = open_found(find_inputs(arguments.inputs, reading, cleaning, outputs), reading, None)
    with Workspace(threads) as workspace, tempfile.TemporaryDirectory() as folder:
        lines = LineSet.read(corpus, reading.seed, workspace)
        arguments.progress("Reading", 1)
        yield Bench(corpus, lines, cleaning, workspace, Path(folder, "training-lines.txt"))
