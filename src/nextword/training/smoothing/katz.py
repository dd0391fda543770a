"""Katz backoff (1987): Good-Turing discounts, and what they free goes to unseen words alone.

P(word | context) = ratio(count) * count / total(context)          if the n-gram was seen
                  = backoff(context) * P(word | shorter context)   otherwise
"""

import numpy as np

from nextword.counting.counts import CountedLevel
from nextword.kernels import kernel
from nextword.model.tables import Table
from nextword.training.counted import Counted
from nextword.training.smoothing.common import (
    Parameters,
    Step,
    estimate_tables,
    frequencies,
    spread_the_rest,
    unadjusted,
)

FALLBACK_RATIOS = (1.0, 0.5, 1.0)
# Below this, what the lower order leaves for unseen words is mostly rounding error.
_LEAST_UNSEEN = 1e-5


def katz(counted: Counted, cutoff: int = 5) -> list[Table]:
    ratios = [good_turing_ratios(level, cutoff) for level in counted.levels]
    counts = counted.levels[0].counts
    shares = frequencies(counts) * ratios[0][np.minimum(counts, len(ratios[0]) - 1)]
    if (shares == frequencies(counts)).all():
        shares = counts / (counts.sum(dtype=np.int64) + 1)
    return estimate_tables(unadjusted(counted), spread_the_rest(shares), _back_off, ratios)


def good_turing_ratios(level: CountedLevel, cutoff: int) -> Parameters:
    """Return the share that each count keeps. The last holds for all counts above the cutoff.

    The cutoff is lowered until every share lies between 0 and 1, as on a small text it must be.
    """
    having = level.counts_of_counts[0].astype(float)
    for top in range(cutoff, 1, -1):
        counts = np.arange(1, top + 1)
        with np.errstate(divide="ignore", invalid="ignore"):
            good_turing = (counts + 1) * having[counts + 1] / (counts * having[counts])
            undiscounted = (top + 1) * having[top + 1] / having[1]
            ratios = (good_turing - undiscounted) / (1 - undiscounted)
        if ((ratios > 0) & (ratios < 1)).all():
            return np.concatenate(([1], ratios, [1]))
    return np.array(FALLBACK_RATIOS)


@kernel
def _back_off(step: Step, ratios: Parameters, first_context: int, stop_context: int) -> None:
    starts, totals, backoffs, counts, probabilities = step
    for context in range(first_context, stop_context):
        first, stop = np.uint64(starts[context]), np.uint64(starts[context + 1])
        if first == stop:
            continue
        total, kept, covered = float(totals[context]), 0.0, 0.0
        for entry in range(first, stop):
            kept += counts[entry] * ratios[min(counts[entry], len(ratios) - 1)]
            covered += probabilities[entry]
        if kept == total:  # No count was low enough to discount, yet unseen words need something.
            total += 1
        if 1 - covered < _LEAST_UNSEEN:
            total = kept / covered
        else:
            backoffs[context] = (1 - kept / total) / (1 - covered)
        for entry in range(first, stop):
            ratio = ratios[min(counts[entry], len(ratios) - 1)]
            probabilities[entry] = counts[entry] * ratio / total
