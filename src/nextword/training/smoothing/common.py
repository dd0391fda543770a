"""What all smoothing methods share: each order is estimated from its counts and the order below."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.model.tables import NEVER, Floats, Table
from nextword.text.strings import Ids, Positions
from nextword.text.tokenizer import START
from nextword.training.counted import Counted
from nextword.training.smoothing.suffixes import copy_from_suffixes

Parameters = NDArray[np.float64]


class Step(NamedTuple):
    """One order as a method's kernel sees it. The kernel fills `backoffs` and `probabilities`."""

    starts: Positions
    totals: Ids
    backoffs: Floats
    """These three have an entry for each context, and the next two one for each n-gram."""
    counts: Ids
    probabilities: Floats
    """Until the kernel replaces it, the probability of the n-gram's suffix."""


def estimate_tables(
    counted: Counted,
    unigrams: NDArray[np.float64],
    estimate: Callable[[Step, Parameters, int, int], None],
    parameters: Sequence[Parameters],
) -> list[Table]:
    """Run a kernel over ranges of contexts, on the adjusted counts and each order's parameters."""
    levels, suffixes, workspace = counted.levels, counted.suffixes, counted.workspace
    probabilities = [unigrams.astype(np.float32)]
    backoffs = [workspace.zeros(len(level.words), np.float32) for level in levels]
    for depth in range(1, len(levels)):
        contexts, level = levels[depth - 1 : depth + 1]
        weights = backoffs[depth - 1]
        for part in workspace.slices(len(weights)):
            weights[part] = 1
        probabilities.append(copy_from_suffixes(probabilities[-1], suffixes[depth], workspace))
        step = Step(contexts.starts, contexts.totals, weights, level.adjusted, probabilities[-1])
        workspace.run_in_slices(partial(estimate, step, parameters[depth]), len(contexts.words))
    with np.errstate(divide="ignore"):
        for values in probabilities + backoffs[:-1]:
            for part in workspace.slices(len(values)):
                np.log10(values[part], out=values[part])
    np.maximum(probabilities[0], NEVER, out=probabilities[0])
    probabilities[0][START] = NEVER
    return [
        Table(level.words, probabilities[depth], backoffs[depth], level.starts)
        for depth, level in enumerate(levels)
    ]


def unadjusted(counted: Counted) -> Counted:
    """Return the counts with plain ones in place of Kneser-Ney's adjusted ones."""
    levels = [
        replace(
            one,
            adjusted=one.counts,
            totals=one.counts,
            counts_of_counts=one.counts_of_counts[[0, 0]],
        )
        for one in counted.levels
    ]
    # A token follows every use of a context, so its total equals its count. `START` is not counted.
    levels[0].totals = levels[0].counts.copy()
    levels[0].totals[START] = counted.levels[0].totals[START]
    return replace(counted, levels=levels)


def frequencies(counts: Ids) -> NDArray[np.float64]:
    return counts / counts.sum(dtype=np.int64)


def spread_the_rest(shares: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return unigram probabilities: shares + (1 - sum(shares)) / the number of words."""
    return shares + max(1 - shares.sum(), 0) / (len(shares) - 1)  # `START` never comes next.
