"""Training throw-away models on chosen lines, by the same stages as `train`, and timing them."""

import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from nextword.corpus import Cleaning, Corpus, Inputs, Reading, open_corpus
from nextword.corpus.opening import open_found
from nextword.corpus.reading import MIXED
from nextword.errors import NextwordError
from nextword.execution.workspace import Workspace
from nextword.experiments.lines import Lines
from nextword.outputs import Output
from nextword.prediction.predictor import Predictor
from nextword.training.ingest import describe_sources, ingest
from nextword.training.inputs import find_inputs
from nextword.training.options import Options
from nextword.training.pipeline import build_ranked_draft, compile_draft, count_corpus


class Trained(NamedTuple):
    predictor: Predictor
    seconds: float


@dataclass
class Bench:
    corpus: Corpus
    lines: Lines
    """All that the corpus has, before cleaning."""
    cleaning: Cleaning
    _workspace: Workspace
    _scratch: Path

    def train(self, lines: Lines, options: Options, cleaning: Cleaning | None = None) -> Trained:
        corpus, began = self._as_corpus(lines, cleaning or self.cleaning)
        text = ingest(corpus, 0, options.seed, self._workspace)
        model = build_ranked_draft(corpus, text, options, self._workspace).open()
        seconds = time.perf_counter() - began
        return Trained(Predictor(model), seconds)

    def train_on_one_count(self, lines: Lines, variants: list[Options]) -> Iterator[Trained]:
        """Train variants that differ only in smoothing, unranked. Each time includes counting."""
        corpus, began = self._as_corpus(lines, self.cleaning)
        text = ingest(corpus, 0, variants[0].seed, self._workspace)
        counted = count_corpus(corpus, text, variants[0], self._workspace)
        counting = time.perf_counter() - began
        for options in variants:
            began = time.perf_counter()
            model = compile_draft(corpus, counted, options, self._workspace).open()
            seconds = counting + time.perf_counter() - began
            yield Trained(Predictor(model), seconds)

    def _as_corpus(self, lines: Lines, cleaning: Cleaning) -> tuple[Corpus, float]:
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
def open_bench(
    inputs: Inputs,
    reading: Reading,
    cleaning: Cleaning,
    options: Options,
    outputs: Sequence[Output] = (),
) -> Iterator[Bench]:
    if options.holdout:
        raise NextwordError("Test lines are set aside anyway: give test_words, not holdout.")
    corpus = open_found(find_inputs(inputs, reading, cleaning, outputs), reading, None)
    with Workspace(options.threads) as workspace, tempfile.TemporaryDirectory() as folder:
        lines = Lines.read(corpus, options.seed, workspace)
        yield Bench(corpus, lines, cleaning, workspace, Path(folder, "training-lines.txt"))
