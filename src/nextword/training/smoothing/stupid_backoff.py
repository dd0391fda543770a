"""Stupid backoff (Brants and others, 2007): relative frequencies, and a fixed factor to back off.

    S(word | context) = count / total(context) if seen, else alpha * S(word | shorter context)

The results are scores, not probabilities. A context that was never seen is skipped without the
factor, which would lower every word alike.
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


def stupid_backoff(counted: Counted, alpha: float = 0.4) -> list[Table]:
    unigrams, parameters = frequencies(counted.levels[0].counts), np.array([alpha], float)
    return estimate_tables(
        unadjusted(counted), unigrams, _score, [parameters] * len(counted.levels)
    )


@kernel
def _score(step: Step, alpha: Parameters, first_context: int, stop_context: int) -> None:
    for context in range(first_context, stop_context):
        for entry in range(step.starts[context], step.starts[context + 1]):
            step.probabilities[entry] = step.counts[entry] / step.totals[context]
            step.backoffs[context] = alpha[0]
