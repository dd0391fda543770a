"""Stupid backoff (Brants and others, 2007): relative frequencies, and a fixed factor to back off.

    S(word | context) = count / total(context) if seen, else alpha * S(word | shorter context)

The results are scores, not probabilities. A context that was never seen is skipped without the
factor, which would lower every word alike.
"""

from collections.abc import Sequence

import numpy as np

from nextword.counting.counts import CountedLevel
from nextword.execution.workspace import Workspace
from nextword.kernels import kernel
from nextword.model.tables import Table
from nextword.text.strings import Ids
from nextword.training.smoothing.common import (
    Parameters,
    Step,
    estimate_tables,
    frequencies,
    unadjusted,
)

DEFAULT_ALPHA = 0.4


def stupid_backoff(
    levels: Sequence[CountedLevel],
    suffixes: Sequence[Ids],
    workspace: Workspace,
    alpha: float = DEFAULT_ALPHA,
) -> list[Table]:
    return estimate_tables(
        unadjusted(levels),
        suffixes,
        workspace,
        unigrams=frequencies(levels[0].counts),
        estimate=_score,
        parameters=[np.array([alpha], float)] * len(levels),
    )


@kernel
def _score(step: Step, alpha: Parameters, first_context: int, stop_context: int) -> None:
    for context in range(first_context, stop_context):
        for entry in range(step.starts[context], step.starts[context + 1]):
            step.probabilities[entry] = step.counts[entry] / step.totals[context]
            step.backoffs[context] = alpha[0]
