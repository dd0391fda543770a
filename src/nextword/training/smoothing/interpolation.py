"""Linear interpolation (Jelinek and Mercer, 1980): relative frequencies mixed with the order below.

    P(word | context) = weight * count / total(context) + (1 - weight) * P(word | shorter context)

A context's weight depends on its order and on how often it was seen. The probability of a pruned
n-gram goes to the order below, so a pruned model still sums to one.
"""

import numpy as np
from numpy.typing import NDArray

from nextword.kernels import inner_kernel, kernel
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

BUCKETS = 20
"""Contexts seen 1, 2 to 3, 4 to 7 times and so on share a weight."""


def interpolation(counted: Counted, weight: float | Parameters) -> list[Table]:
    """`weight` is one for all, or has a row for each order and a column for each bucket."""
    counts, weights = (
        counted.levels[0].counts,
        np.full((len(counted.levels), BUCKETS), weight, float),
    )
    first_weight = weights[0, buckets_of(counts.sum(dtype=np.int64, keepdims=True))]
    unigrams = spread_the_rest(first_weight * frequencies(counts))
    return estimate_tables(unadjusted(counted), unigrams, _mix, list(weights))


@kernel
def buckets_of(totals: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.array([_bucket(total) for total in totals])


@inner_kernel
def _bucket(total: int) -> int:
    bucket = 0
    while total >> (bucket + 1) and bucket < BUCKETS - 1:
        bucket += 1
    return bucket


@kernel
def _mix(step: Step, weights: Parameters, first_context: int, stop_context: int) -> None:
    starts, totals, backoffs, counts, probabilities = step
    for context in range(first_context, stop_context):
        first, stop = np.uint64(starts[context]), np.uint64(starts[context + 1])
        if first == stop:
            continue
        share, kept = weights[_bucket(int(totals[context]))] / totals[context], 0.0
        for entry in range(first, stop):
            kept += counts[entry]
        backoff = backoffs[context] = 1 - kept * share
        for entry in range(first, stop):
            probabilities[entry] = counts[entry] * share + backoff * probabilities[entry]
