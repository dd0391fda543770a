"""Figures with their uncertainty."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_STANDARD_ERRORS_FOR_95 = 1.96


class Estimate(NamedTuple):
    value: float
    error: float
    """The standard error; infinite if there is only one line."""

    @property
    def interval(self) -> tuple[float, float]:
        margin = _STANDARD_ERRORS_FOR_95 * self.error
        return self.value - margin, self.value + margin

    def percent_interval(self, least: float = 0.0) -> list[float]:
        """Return the interval of a share, in per cent and within what a share can be."""
        return [100 * min(max(bound, least), 1.0) for bound in self.interval]


def ratio(parts: NDArray[np.float64], wholes: NDArray[np.float64]) -> Estimate:
    """Estimate `sum(parts) / sum(wholes)` from one pair for each line.

    The line is the unit of sampling, since the words of one line are easy or hard together.
    """
    lines, total = len(parts), float(wholes.sum())
    value = float(parts.sum()) / total if total else 0.0
    if lines < 2 or not total:
        return Estimate(value, math.inf)
    spread = float(np.square(parts - value * wholes).sum()) * lines / (lines - 1)
    return Estimate(value, math.sqrt(spread) / total)


def mean(estimates: Sequence[Estimate]) -> Estimate:
    """Average independent estimates with equal weights."""
    values, errors = zip(*estimates, strict=True)
    return Estimate(math.fsum(values) / len(values), math.hypot(*errors) / len(values))
