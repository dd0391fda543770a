"""Entropy pruning (Stolcke, 1998): keeping the n-grams without which the model would change most.

Kneser-Ney's lower orders hold only what the longer n-grams leave to them, which misleads both the
choice and the pruned model. So n-grams are scored on plain counts, and a pruned n-gram's count goes
back to its suffix (Siivola and others, 2007) before any method smooths what is left.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.filtering import are_words
from nextword.counting.counts import CountedLevel
from nextword.execution.workspace import Workspace
from nextword.kernels import inner_kernel, kernel
from nextword.model.mass import LN_10
from nextword.model.search import Flags
from nextword.model.tables import Floats
from nextword.text.strings import Ids, Positions
from nextword.training.counted import Counted
from nextword.training.smoothing.common import unadjusted
from nextword.training.smoothing.kneser_ney import kneser_ney
from nextword.training.smoothing.suffixes import copy_from_suffixes, link_suffixes

# To measure a change to these weights, run `python -m benchmarks.small_models`.
# Only likely words are ever shown, so entropy is weighted by this power of the probability. More
# of it helps next words and hurts completions.
LIKELIHOOD_POWER = 0.3
# Punctuation and markers are never offered, but they do count in the probability of a phrase.
NOT_A_WORD_WEIGHT = 0.2
# A phrase of three words or more that was seen once recurs far less often than the model believes.
SEEN_ONCE_WEIGHT = 0.05
TIE_BREAK = 1e-3


def pruning_scores(counted: Counted) -> list[Floats]:
    """Return a score for each n-gram: how much the model would lose without it.

        score = count(context) * relative_entropy * P(word | context) ** LIKELIHOOD_POWER

    The two weights above lower it. An n-gram then gets at least the score of every longer one that
    has it as context or suffix, so that no threshold keeps an n-gram without those two.
    """
    plain, workspace = unadjusted(counted).levels, counted.workspace
    levels = [
        replace(level, counts_of_counts=original.counts_of_counts)
        for level, original in zip(plain, counted.levels, strict=True)
    ]
    tables = kneser_ney(replace(counted, levels=levels))
    is_word = are_words(counted.vocabulary.words)
    scores = [workspace.zeros(len(level.words), np.float32) for level in levels]
    for depth in range(len(levels) - 1, 0, -1):
        contexts, table, lower = levels[depth - 1], tables[depth], tables[depth - 1]
        counts = levels[depth].counts
        job = partial(
            _score_ngrams,
            (contexts.starts, contexts.totals, lower.backoffs, scores[depth - 1]),
            (table.words, counts, table.probabilities, scores[depth]),
            copy_from_suffixes(lower.probabilities, counted.suffixes[depth], workspace),
            is_word,
            SEEN_ONCE_WEIGHT if depth > 1 else 1.0,
        )
        workspace.run_in_slices(job, len(contexts.words))
        for part, links in _by_windows(counted.suffixes[depth], scores[depth - 1], workspace):
            np.maximum.at(scores[depth - 1], links, scores[depth][part])
    scores[0][:] = np.inf  # The vocabulary is settled before counting.
    return scores


def prune_below(counted: Counted, scores: Sequence[Floats], threshold: float) -> Counted:
    """Return the counts of the n-grams that score `threshold` or more."""
    longer, workspace = [*scores[1:], scores[0][:0]], counted.workspace
    levels = zip(counted.levels, unadjusted(counted).levels, scores, longer, strict=True)
    pruned = [
        _keep(level, plain.totals, own, extensions, threshold, workspace)
        for level, plain, own, extensions in levels
    ]
    suffixes = link_suffixes(pruned, workspace)
    # A suffix's adjusted count starts as its plain count. Each kept n-gram that ends with it takes
    # away all of its uses but one, as in Kneser-Ney. A pruned one takes none.
    for depth in range(1, len(pruned)):
        adjusted = pruned[depth - 1].adjusted
        for part, links in _by_windows(suffixes[depth], adjusted, workspace):
            np.subtract.at(adjusted, links, pruned[depth].counts[part] - 1)
    for contexts, level in pairwise(pruned):
        job = partial(_lower_totals, contexts.starts, contexts.totals, level.counts, level.adjusted)
        workspace.run_in_slices(job, len(contexts.words))
    return replace(counted, levels=pruned, suffixes=suffixes)


def _keep(
    level: CountedLevel,
    plain_totals: Ids,
    scores: Floats,
    longer_scores: Floats,
    threshold: float,
    workspace: Workspace,
) -> CountedLevel:
    count = sum(int((scores[part] >= threshold).sum()) for part in workspace.slices(len(scores)))
    words, counts, adjusted, totals = (workspace.zeros(count, np.uint32) for _ in range(4))
    starts, first, extensions = workspace.zeros(count + 1, np.int64), 0, 0
    for part in workspace.slices(len(scores)):
        own = part.start + np.flatnonzero(scores[part] >= threshold)
        into, first = slice(first, first + len(own)), first + len(own)
        words[into], totals[into] = level.words[own], plain_totals[own]
        counts[into] = adjusted[into] = level.counts[own]
        low, high = level.starts[part.start], level.starts[part.stop]
        longer = low + np.flatnonzero(longer_scores[low:high] >= threshold)
        starts[into] = extensions + longer.searchsorted(level.starts[own])
        extensions += len(longer)
    starts[-1] = extensions
    return CountedLevel(words, counts, adjusted, totals, starts, level.counts_of_counts)


def _by_windows(
    links: Ids, lower: NDArray[Any], workspace: Workspace
) -> Iterator[tuple[Positions | slice, Ids]]:
    """Yield some entries and their links at a time, all of which lead into one window."""
    windows = workspace.windows(len(lower), lower.nbytes)
    for low, high in windows:
        for part in workspace.slices(len(links)):
            own: Positions | slice = part
            if len(windows) > 1:
                own = part.start + np.flatnonzero((links[part] >= low) & (links[part] < high))
            yield own, links[own]


@kernel
def _score_ngrams(
    contexts: tuple[Positions, Ids, Floats, Floats],
    ngrams: tuple[Ids, Ids, Floats, Floats],
    lower_probabilities: Floats,
    is_word: Flags,
    seen_once_weight: float,
    first_context: int,
    stop_context: int,
) -> None:
    starts, totals, backoffs, context_scores = contexts
    words, counts, probabilities, scores = ngrams
    for context in range(first_context, stop_context):
        backoff = math.exp(LN_10 * backoffs[context])
        for entry in range(starts[context], starts[context + 1]):
            probability = math.exp(LN_10 * probabilities[entry])
            lower = math.exp(LN_10 * lower_probabilities[entry])
            score = totals[context] * max(_relative_entropy(probability, lower, backoff), 1e-20)
            score *= probability**LIKELIHOOD_POWER
            score *= 1 if is_word[words[entry]] else NOT_A_WORD_WEIGHT
            score *= 1 if counts[entry] > 1 else seen_once_weight
            # Break ties: thousands of rare n-grams score alike, and would all go in or out at once.
            score *= 1 + TIE_BREAK * (entry * 40503 % 65536) / 65536
            scores[entry] = max(scores[entry], score)
            context_scores[context] = max(context_scores[context], scores[entry])


@inner_kernel
def _relative_entropy(probability: float, lower: float, backoff: float) -> float:
    """Return how far a context's distribution moves if one word's own share goes to its backoff.

    As in Stolcke's formula, all other words are taken to be reached by backing off.
    """
    raised = backoff + probability - backoff * lower
    own = probability * math.log(probability / (raised * lower))
    return own + backoff * (1 - lower) * math.log(backoff / raised)


@kernel
def _lower_totals(
    starts: Positions, totals: Ids, counts: Ids, adjusted: Ids, first: int, stop: int
) -> None:
    for context in range(first, stop):
        for entry in range(starts[context], starts[context + 1]):
            totals[context] -= counts[entry] - adjusted[entry]
