"""Stage 7, smooth. In: counts and suffix links. Out: interpolated modified Kneser-Ney tables.

This follows Chen and Goodman (1998). What a pruned n-gram would have had goes to its context's
backoff weight, as in KenLM, so a pruned model still sums to one.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from nextword.counting.counts import CountedLevel
from nextword.counting.workspace import Workspace
from nextword.kernels import kernel
from nextword.model.tables import NEVER, Floats, Table
from nextword.text.strings import Ids, Positions
from nextword.text.tokenizer import START

FALLBACK_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)


def kneser_ney(
    levels: Sequence[CountedLevel], suffixes: Sequence[Ids], workspace: Workspace
) -> list[Table]:
    probabilities = [_unigram_probabilities(levels[0])]
    backoffs = [np.ones(len(level.words), np.float32) for level in levels]
    for depth in range(1, len(levels)):
        contexts, level = levels[depth - 1 : depth + 1]
        probabilities.append(np.empty(len(level.words), np.float32))
        job = partial(
            _interpolate,
            (contexts.starts, contexts.totals, backoffs[depth - 1]),
            (level.adjusted, suffixes[depth], probabilities[depth]),
            probabilities[depth - 1],
            discounts(level),
        )
        workspace.run_in_slices(job, len(contexts.words))
    for values in probabilities + backoffs:
        np.log10(values, out=values)
    probabilities[0][START] = NEVER
    return [
        Table(level.words, probabilities[depth], backoffs[depth], level.starts)
        for depth, level in enumerate(levels)
    ]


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


def _unigram_probabilities(level: CountedLevel) -> Floats:
    taken = discounts(level)[np.minimum(level.adjusted, 3)]
    even_share = taken.sum() / (len(taken) - 1)  # Every word but `START` can come next.
    total = int(level.adjusted.sum(dtype=np.int64))
    return ((level.adjusted - taken + even_share) / total).astype(np.float32)


@kernel
def _interpolate(
    contexts: tuple[Positions, Ids, Floats],
    ngrams: tuple[Ids, Ids, Floats],
    lower_probabilities: Floats,
    discounts: NDArray[np.float64],
    first_context: int,
    stop_context: int,
) -> None:
    starts, totals, backoffs = contexts
    adjusted, suffixes, probabilities = ngrams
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
            probabilities[entry] = own + backoff * lower_probabilities[suffixes[entry]]
