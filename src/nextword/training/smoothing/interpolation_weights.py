"""The weights of linear interpolation, by leave-one-line-out cross-validation.

Taking a line's own n-grams off the counts gives the counts of a corpus without that line, so the
text is counted only once. Expectation maximisation then finds the weights under which the lines
are likeliest.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.errors import NextwordError
from nextword.kernels import kernel
from nextword.text.strings import Ids, Positions
from nextword.text.tokenizer import END, START
from nextword.training.counted import Counted
from nextword.training.smoothing.common import unadjusted
from nextword.training.smoothing.interpolation import BUCKETS, buckets_of

_SAMPLE_TOKENS = 150_000
# A book on one line is left out a piece at a time.
_LONGEST_FOLD = 1000
_ROUNDS = 50


class _Evidence(NamedTuple):
    """One order's statistics for each sampled token, with the token's own line left out."""

    frequencies: NDArray[np.float64]
    kept: NDArray[np.float64]
    """The share of the context's count that pruning keeps; 0 for an unseen context."""
    buckets: NDArray[np.int64]


def cross_validated_weights(counted: Counted) -> NDArray[np.float64]:
    evidence = list(_leave_lines_out(counted))
    weights = np.full((len(evidence), BUCKETS), 0.5)
    even = np.full(len(evidence[0].kept), 1 / (len(counted.levels[0].words) - 1))
    for _ in range(_ROUNDS):
        chosen = [row[order.buckets] for row, order in zip(weights, evidence, strict=True)]
        mixed = [even]
        for weight, order in zip(chosen, evidence, strict=True):
            mixed.append(weight * order.frequencies + (1 - weight * order.kept) * mixed[-1])
        reach = 1 / mixed[-1]
        for depth, order in reversed(list(enumerate(evidence))):
            own = chosen[depth] * (order.frequencies + (1 - order.kept) * mixed[depth])
            for_order, in_all = (
                np.bincount(order.buckets, part * reach * (order.kept > 0), BUCKETS)
                for part in (own, mixed[depth + 1])
            )
            # Add-half smoothing keeps the weight of a bucket with few tokens away from 0 and 1.
            weights[depth] = (for_order + 0.5) / (in_all + 1)
            reach *= 1 - chosen[depth] * order.kept
    return weights


def _leave_lines_out(counted: Counted) -> Iterator[_Evidence]:
    levels = unadjusted(counted).levels
    words, opens_line = _sample(counted)
    at = np.arange(len(words))
    folds = np.cumsum((at - np.maximum.accumulate(at * opens_line)) % _LONGEST_FOLD == 0)

    def in_fold(positions: Positions, amounts: NDArray[np.float64]) -> NDArray[np.float64]:
        """Sum `amounts` over the tokens that share a token's fold and position."""
        groups = np.unique(folds << 33 | positions + 1, return_inverse=True)[1]
        return np.bincount(groups, amounts)[groups].astype(float)

    def take(depth: int, values: Ids, positions: Positions) -> NDArray[np.float64]:
        taken = np.zeros(len(positions))
        for own in counted.by_slices(depth, positions):
            taken[own] = values[positions[own]]
        return taken

    ones = np.ones(len(words))
    contexts, ngrams = np.zeros_like(words), words
    totals = kept = ones * levels[0].counts.sum(dtype=np.int64)
    for depth, level in enumerate(levels):
        if depth:
            contexts = np.where(opens_line, START if depth == 1 else -1, np.roll(ngrams, 1))
            shorter = levels[depth - 1]
            ngrams = counted.find_extensions(depth - 1, contexts, words)
            distinct, which = np.unique(contexts, return_inverse=True)
            sums = np.zeros(len(distinct))
            for own in counted.by_slices(depth - 1, distinct):
                sums[own] = _sum_extensions(shorter.starts, level.counts, distinct[own])
            kept, totals = sums[which], take(depth - 1, shorter.totals, contexts)
        counts, repeats = take(depth, level.counts, ngrams), in_fold(ngrams, ones)
        left = np.where(
            counts - repeats > counted.thresholds[depth] * (depth > 0), counts - repeats, 0
        )
        kept_left = np.rint(kept - in_fold(contexts, (counts - left) / repeats))
        total_left = np.maximum(totals - in_fold(contexts, ones), 1)
        yield _Evidence(
            left / total_left, kept_left / total_left, buckets_of(total_left.astype(np.int64))
        )


def _sample(counted: Counted) -> tuple[Positions, NDArray[np.bool_]]:
    """Return the first word ids of every shard, and which of them open a line."""
    shards = counted.text.shards
    total = sum(len(shard.tokens) for shard in shards)
    if not total:
        raise NextwordError("Count files or lists have no lines to fit weights on. Give --weight.")
    pieces = [
        renumbering.apply(shard.tokens[: len(shard.tokens) * _SAMPLE_TOKENS // total])
        for shard, renumbering in zip(shards, counted.vocabulary.renumberings, strict=True)
    ]
    opens_line = [np.append(END, piece)[:-1] == END for piece in pieces]
    return np.concatenate(pieces).astype(np.int64), np.concatenate(opens_line)


@kernel
def _sum_extensions(starts: Positions, counts: Ids, contexts: Positions) -> NDArray[np.float64]:
    sums = np.zeros(len(contexts))
    for index, context in enumerate(contexts):
        sums[index] = counts[starts[context] : starts[context + 1]].sum()
    return sums
