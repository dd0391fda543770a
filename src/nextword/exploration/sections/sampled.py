"""Verdicts on sampled lines, for the measures that are too slow to take on every line."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from nextword.exploration.frequencies import Figures, share
from nextword.exploration.study import Study, View
from nextword.exploration.survey import SampledLine

Verdict = TypeVar("Verdict")


@dataclass(frozen=True)
class Judged(Generic[Verdict]):
    line: SampledLine
    verdict: Verdict
    weight: float
    """How many lines of its part it stands for."""


def judge_samples(
    study: Study, judge: Callable[[str], Verdict], most: int | None = None
) -> list[list[Judged[Verdict]]]:
    """Return the judged lines of each view, taking at most `most` from each part."""
    by_part = []
    for view in study.views[: len(study.parts)]:
        sample = view.lines.sample[:most]
        weight = share(view.lines.count - view.lines.empty, len(sample))
        by_part.append([Judged(line, judge(line.text), weight) for line in sample])
    return [[judged for part in view.parts for judged in by_part[part]] for view in study.views]


def sample_size(view: View, judged: list[Judged[Verdict]]) -> Figures:
    filled = view.lines.count - view.lines.empty
    return {"lines_examined": len(judged), "estimated": len(judged) < filled}
