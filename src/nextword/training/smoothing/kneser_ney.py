"""Stage 7, smooth. In: counts and suffix links. Out: interpolated modified Kneser-Ney tables.

This follows Chen and Goodman (1998), with adjusted counts a and discounts D:

    P(word | context) = (a - D(a)) / total(context) + backoff(context) * P(word | shorter context)

The backoff weight is what the kept n-grams leave of 1. So it takes in the probability of pruned
n-grams, as in KenLM, and a pruned model still sums to one.
"""

import numpy as np
from numpy.typing import NDArray

from nextword.counting.counts import CountedLevel
from nextword.kernels import kernel
from nextword.model.tables import Table
from nextword.training.counted import Counted
from nextword.training.smoothing.common import Parameters, Step, estimate_tables, spread_the_rest

FALLBACK_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)


def kneser_ney(counted: Counted, discount: float | None = None) -> list[Table]:
    """A `discount` is taken from every count alike, as in Kneser and Ney's own method."""
    levels = counted.levels
    taken = [np.array([0.0, *[discount] * 3]) if discount else discounts(level) for level in levels]
    counts = levels[0].adjusted
    shares = (counts - taken[0][np.minimum(counts, 3)]) / counts.sum(dtype=np.int64)
    return estimate_tables(counted, spread_the_rest(shares), _interpolate, taken)


def discounts(level: CountedLevel) -> NDArray[np.float64]:
    """Return what is taken from adjusted counts of 0, 1, 2, and 3 or more.

    A small or repetitive text gives no sound estimate, and gets fixed discounts.
    """
    having = level.counts_of_counts[1, 1:5].astype(float)
    if not having.all():
        return np.array(FALLBACK_DISCOUNTS)
    counts = np.arange(1, 4)
    ratio = having[0] / (having[0] + 2 * having[1])
    estimates = counts - (counts + 1) * ratio * having[1:] / having[:-1]
    return np.append(0, estimates) if (estimates > 0).all() else np.array(FALLBACK_DISCOUNTS)


@kernel
def _interpolate(step: Step, discounts: Parameters, first_context: int, stop_context: int) -> None:
    starts, totals, backoffs, adjusted, probabilities = step
    for context in range(first_context, stop_context):
        first, stop = np.uint64(starts[context]), np.uint64(starts[context + 1])
        if first == stop:
            continue
        left, share = float(totals[context]), 1 / totals[context]
        for entry in range(first, stop):
            left -= adjusted[entry] - discounts[min(adjusted[entry], 3)]
        backoff = backoffs[context] = left * share
        for entry in range(first, stop):
            own = (adjusted[entry] - discounts[min(adjusted[entry], 3)]) * share
            probabilities[entry] = own + backoff * probabilities[entry]
