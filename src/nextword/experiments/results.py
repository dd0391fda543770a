"""Figures that compare two predictors on the same lines."""

import numpy as np
from numpy.typing import NDArray

from nextword.evaluation.estimates import Estimate, ratio
from nextword.evaluation.report import Figures

MOST_TEST_SHARE = 0.1
Hits = NDArray[np.float64]
"""As in `Scores.hits`."""


def accuracy(hits: Hits) -> Estimate:
    return ratio(hits[:, 0], hits[:, 1])


def lead(hits: Hits, baseline: Hits) -> Estimate:
    """Return the paired difference in accuracy, whose error is far below that of either one."""
    return ratio(hits[:, 0] - baseline[:, 0], hits[:, 1])


def lead_figures(hits: Hits, baseline: Hits) -> Figures:
    """Return the lead in points of top-3, with its 95% interval."""
    estimate = lead(hits, baseline)
    return {"lead": 100 * estimate.value, "lead_interval": estimate.percent_interval(least=-1.0)}
