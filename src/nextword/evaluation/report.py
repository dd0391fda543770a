"""Evaluating a predictor on several texts."""

import statistics
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nextword.corpus import Inputs, Reading, Source, open_corpus
from nextword.errors import NextwordError
from nextword.evaluation.estimates import Estimate, mean, ratio
from nextword.evaluation.perplexity import line_surprise
from nextword.evaluation.personal import session_on_a_copy
from nextword.evaluation.typist import SLOTS, LineScore, Suggest, Typist
from nextword.files import PathLike
from nextword.model.model import Model
from nextword.prediction.predictor import Predictor
from nextword.prediction.session import Session
from nextword.prediction.suggester import Suggester
from nextword.progress import Progress, silent

Figures = dict[str, Any]
_BATCH_LINES = 200


@dataclass
class Scores:
    name: str
    lines: int
    targets: int
    shares: dict[str, Estimate]
    surprise: Estimate | None
    """The mean negative log10 probability of a token; None for a model that has only scores."""
    microseconds: tuple[float, float]
    """The median and the 99th percentile of a call."""
    hits: NDArray[np.float64]
    """A row for each line: its top-3 hits, and its targets."""

    def figures(self) -> Figures:
        """Return percentages, perplexity and latency, with 95% intervals, ready for JSON."""
        intervals = {name: share.percent_interval() for name, share in self.shares.items()}
        if self.surprise:
            intervals["perplexity"] = [10 ** min(max(x, 0), 99) for x in self.surprise.interval]
        return {
            "name": self.name,
            "lines": self.lines,
            "targets": self.targets,
            **{name: 100 * share.value for name, share in self.shares.items()},
            "perplexity": 10**self.surprise.value if self.surprise else None,
            "p50_us": self.microseconds[0],
            "p99_us": self.microseconds[1],
            "intervals": intervals,
        }


def evaluate(
    predictor: Suggester,
    inputs: Inputs,
    *,
    column: str | None = None,
    by: str | None = None,
    reading: Reading | None = None,
    keystrokes: bool = True,
    personal: PathLike | None = None,
    learn: bool = False,
    progress: Progress = silent,
) -> Figures:
    """Return the figures of each input under `files`, and their plain average under `mean`.

    Each input is typed with a fresh copy of the `personal` dictionary. With `learn`, that copy, or
    else an empty dictionary, learns each line after it is typed.

    >>> nextword.evaluate(predictor, iter(["thank you for the help"]))["mean"]["targets"]
    5
    """
    reading = reading or Reading()
    corpus = open_corpus(
        inputs, replace(reading, column=column or reading.column, by=by or reading.by)
    )

    def score(source: Source) -> Scores:
        batches = _batches(source, progress)
        if personal is None and not learn:
            return score_lines(predictor, source.name, batches, keystrokes=keystrokes)
        if not isinstance(predictor, Predictor):
            raise NextwordError("`personal` and `learn` need a predictor, not a session.")
        with session_on_a_copy(predictor, personal) as session:
            batches = _learning(batches, session) if learn else batches
            return score_lines(session, source.name, batches, keystrokes=keystrokes)

    scores = [score(source) for source in corpus.sources]
    return {
        "files": [one.figures() for one in scores],
        "mean": average(scores).figures(),
        "notes": corpus.notes(),
        "repairs": corpus.repairs(),
    }


def score_lines(
    predictor: Suggester, name: str, batches: Iterable[list[str]], *, keystrokes: bool = True
) -> Scores:
    surprises = []

    def with_surprise() -> Iterator[list[str]]:
        for lines in batches:
            surprises.append(line_surprise(predictor.model, lines))
            yield lines

    scores = score_typing(predictor.suggest, name, with_surprise(), keystrokes=keystrokes)
    return with_perplexity(scores, predictor.model, np.concatenate(surprises))


def with_perplexity(scores: Scores, model: Model, surprises: NDArray[np.float64]) -> Scores:
    """Add the figures that come from the rows of `line_surprise`."""
    surprise, tokens, unknown = surprises.T
    scores.shares["unknown"] = ratio(unknown, tokens - 1)
    scores.surprise = ratio(surprise, tokens) if model.normalised else None
    return scores


def score_typing(
    suggest: Suggest, name: str, batches: Iterable[list[str]], *, keystrokes: bool = True
) -> Scores:
    """Return the figures that need only suggestions, whatever makes them."""
    suggest("warm up ", SLOTS)
    typist = Typist(suggest, keystrokes=keystrokes)
    typed = [np.empty((0, len(LineScore._fields)))]
    typed += [np.array([typist.type_line(line) for line in lines], float) for lines in batches]
    return add_up(name, np.concatenate(typed), typist.seconds, keystrokes=keystrokes)


def add_up(name: str, lines: ArrayLike, seconds: ArrayLike, *, keystrokes: bool) -> Scores:
    """Return the figures for a `LineScore` of each line, and the times of some calls."""
    targets, first, hits, points, cased, saved, characters = np.asarray(lines, float).T
    if not targets.any():
        raise NextwordError(f"{name} has no words to predict.")
    shares = {
        "top1": ratio(first, targets),
        "top3": ratio(hits, targets),
        "score": ratio(points, SLOTS * targets),
        "cased": ratio(cased, hits),
        **({"saved": ratio(saved, characters)} if keystrokes else {}),
    }
    median, slowest = (1e6 * np.percentile(np.asarray(seconds), [50, 99])).tolist()
    counts = len(targets), int(targets.sum())
    return Scores(name, *counts, shares, None, (median, slowest), np.column_stack((hits, targets)))


def average(scores: list[Scores]) -> Scores:
    median, slowest = map(statistics.fmean, zip(*(s.microseconds for s in scores), strict=True))
    surprises = [one.surprise for one in scores if one.surprise]
    return Scores(
        name="mean",
        lines=sum(one.lines for one in scores),
        targets=sum(one.targets for one in scores),
        shares={name: mean([one.shares[name] for one in scores]) for name in scores[0].shares},
        surprise=mean(surprises) if surprises else None,
        microseconds=(median, slowest),
        hits=np.concatenate([one.hits for one in scores]),
    )


def _learning(batches: Iterable[list[str]], session: Session) -> Iterator[list[str]]:
    for lines in batches:
        for line in lines:
            yield [line]
            session.learn(line)


def _batches(source: Source, progress: Progress) -> Iterator[list[str]]:
    stage, done = f"Typing {source.name}", 0
    for block in source.blocks():
        lines = [line for line in block.decode().split("\n") if line]
        for first in range(0, len(lines), _BATCH_LINES):
            progress(stage, min(1, (done + len(block) * first / len(lines)) / max(source.size, 1)))
            yield lines[first : first + _BATCH_LINES]
        done += len(block)
    progress(stage, 1)
