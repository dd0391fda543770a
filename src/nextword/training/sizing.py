"""Making the best model that fits in a number of bytes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nextword.counting.vocabulary import CorpusVocabulary
from nextword.errors import NextwordError
from nextword.execution.workspace import Workspace
from nextword.model.model import ModelContents
from nextword.model.tables import Floats
from nextword.model.vocabulary import pack_vocabulary
from nextword.text.shapes import NO_SHAPE
from nextword.text.tokenizer import MARKERS
from nextword.training.counted import Counted
from nextword.training.entropy_pruning import keep_worthier, ngram_worths

# A word earns its place if it is seen this often, for each word of text that a byte must stand for.
_USES_OF_A_WORD = 2.0
_MOST_FOR_WORDS = 0.4
_HEADER_BYTES_AN_ORDER = 900
_THRESHOLDS = 200_000
_CLOSE_ENOUGH = 0.001
_SECANT_TRIES = 6


@dataclass(frozen=True)
class Budget:
    limit: int
    reserved: int
    """The bytes of the limit that other parts of the file will take."""

    @property
    def free(self) -> int:
        return self.limit - self.reserved


def limit_vocabulary(
    vocabulary: CorpusVocabulary, corpus_words: int, budget: Budget, order: int, bits: int
) -> int:
    """Return how many of the words are worth more than the n-grams they would displace."""
    words, spellings = vocabulary.words, vocabulary.spellings
    shapes = pack_vocabulary(words, spellings, np.empty((0, 3), np.uint32))["vocabulary.shapes"]
    # Besides its letters a word has a shape and a probability, and as a context a backoff weight
    # and a start.
    costs = np.diff(words.offsets) + np.diff(spellings.offsets) * (shapes == NO_SHAPE)
    costs = costs + 1 + 1.1 * bits / 8 + (bits / 8 + 3) * (order > 1)
    counts = vocabulary.counts[len(MARKERS) :]
    spent = np.cumsum(costs[len(MARKERS) :][np.argsort(-counts, kind="stable")])
    room = max(1, budget.free - _HEADER_BYTES_AN_ORDER * (order + 1))
    size = int(spent.searchsorted(0.99 * room if order == 1 else _MOST_FOR_WORDS * room))
    if order > 1:
        least = round(_USES_OF_A_WORD * corpus_words / room)
        size = min(size, int(np.count_nonzero(counts >= least)))
    return max(1, size)


def fit_to_size(
    counted: Counted,
    build: Callable[[Counted], ModelContents],
    budget: Budget,
    workspace: Workspace,
) -> ModelContents:
    """Return what `build` makes of as many of the worthiest n-grams as fit.

    Every try is built and measured, so the result never rests on an estimate of its size.
    """
    worths = ngram_worths(counted, workspace)
    exception_worths = _exception_worths(counted, worths)
    thresholds, stride = _thresholds(worths, workspace)

    def attempt(step: int) -> tuple[ModelContents, int]:
        least = thresholds[step]
        levels, suffixes = keep_worthier(counted.levels, worths, least, workspace)
        exceptions = counted.case_exceptions[exception_worths >= least]
        draft = build(
            replace(counted, levels=levels, suffixes=suffixes, case_exceptions=exceptions)
        )
        return draft, draft.size

    best, size = attempt(0)
    if size > budget.free:
        raise NextwordError(
            f"No model of this text fits in {budget.limit:,} bytes: the smallest takes "
            f"{size + budget.reserved:,}. Raise --max-size, or lower --order."
        )
    fits, too_large, step, tries = 0, len(thresholds), 0, 0
    slack, step_bytes = _CLOSE_ENOUGH * budget.free, 5.0 * stride
    while too_large - fits > 1 and not 0 <= budget.free - size <= slack:
        tries += 1
        workspace.progress("Pruning", tries / (tries + 2))
        guess = step + round((budget.free - slack / 2 - size) / step_bytes)
        if tries > _SECANT_TRIES:
            guess = (fits + too_large) // 2
        guess = min(max(guess, fits + 1), too_large - 1)
        draft, new_size = attempt(guess)
        step_bytes = max((new_size - size) / (guess - step), stride)
        step, size = guess, new_size
        if size <= budget.free:
            best, fits = draft, step
        else:
            too_large = step
    workspace.progress("Pruning", 1)
    return best


def _thresholds(worths: Sequence[Floats], workspace: Workspace) -> tuple[list[float], int]:
    """Return falling worths, from keeping no n-gram to all, and how many more each one keeps."""
    stride = sum(map(len, worths[1:])) // _THRESHOLDS + 1
    pieces = [
        worth[part][-part.start % stride :: stride].copy()
        for worth in worths[1:]
        for part in workspace.slices(len(worth))
    ]
    sample = np.concatenate([worths[0][:0], *pieces])
    return [math.inf, *np.unique(sample)[::-1].tolist(), 0.0], stride


def _exception_worths(counted: Counted, worths: Sequence[Floats]) -> Floats:
    """A spelling that depends on the word before is kept with the bigram of the two."""
    previous, words = counted.case_exceptions[:, :2].T.astype(np.int64)
    result = np.zeros(len(words), np.float32)
    if len(worths) > 1:
        bigrams = counted.find_extensions(0, previous, words)
        for own in counted.by_slices(1, bigrams):
            result[own] = worths[1][bigrams[own]]
    return result
