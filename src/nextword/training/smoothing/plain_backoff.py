"""Plain backoff: the most frequent words of the longest match, then those of shorter ones.

A context's backoff weight is half the relative frequency of its rarest word, so no word of a
shorter match can outrank one of a longer match.
"""

import numpy as np

from nextword.kernels import kernel
from nextword.model.tables import Table
from nextword.training.counted import Counted
from nextword.training.smoothing.common import (
    Parameters,
    Step,
    estimate_tables,
    frequencies,
    unadjusted,
)

# Wide enough that rounding to 8 bits cannot close the gap.
_MARGIN = 0.5


def plain_backoff(counted: Counted) -> list[Table]:
    unigrams, parameters = frequencies(counted.levels[0].counts), np.array([_MARGIN], float)
    return estimate_tables(
        unadjusted(counted), unigrams, _score, [parameters] * len(counted.levels)
    )


@kernel
def _score(step: Step, margin: Parameters, first_context: int, stop_context: int) -> None:
    for context in range(first_context, stop_context):
        for entry in range(step.starts[context], step.starts[context + 1]):
            share = step.probabilities[entry] = step.counts[entry] / step.totals[context]
            step.backoffs[context] = min(step.backoffs[context], margin[0] * share)
