"""Choosing the vocabulary. In: tokenized text. Out: the words to keep, numbered."""

from dataclasses import replace

import numpy as np

from nextword.counting.ingest import TokenizedText, describe_sources
from nextword.counting.vocabulary import CorpusVocabulary, merge_forms, number_words
from nextword.errors import NextwordError
from nextword.execution.workspace import Workspace
from nextword.model.cleaning import pack_cleaner
from nextword.model.vocabulary import pack_vocabulary
from nextword.text.shapes import NO_SHAPE
from nextword.text.tokenizer import MARKERS
from nextword.training.options import Options

# The minimum count grows with the corpus and shrinks with the file:
# min_count = _MIN_COUNT_FACTOR * corpus_words / free_bytes.
_MIN_COUNT_FACTOR = 2.0
_MAX_SHARE_FOR_WORDS = 0.4
_HEADER_BYTES_AN_ORDER = 900


def choose_vocabulary(
    text: TokenizedText, options: Options, workspace: Workspace
) -> CorpusVocabulary:
    limits, merged = options.vocabulary_limits(text.words), merge_forms(text.shards, workspace)
    vocabulary = number_words(merged, limits, workspace)
    if options.max_bytes:
        size = _words_that_fit(vocabulary, text, options)
        del vocabulary
        vocabulary = number_words(merged, replace(limits, size=size), workspace)
    if vocabulary.words.size == len(MARKERS):
        raise NextwordError(
            f"No word of {describe_sources(text.corpus)} is frequent enough to keep. "
            "Lower the minimum count, or the first count of the pruning."
        )
    return vocabulary


def _words_that_fit(vocabulary: CorpusVocabulary, text: TokenizedText, options: Options) -> int:
    """Return how many of the most frequent words to keep, leaving the other bytes to n-grams."""
    words, spellings, order = vocabulary.words, vocabulary.spellings, options.order
    shapes = pack_vocabulary(words, spellings, np.empty((0, 3), np.uint32))["vocabulary.shapes"]
    # Besides its letters a word has a shape and a probability, and as a context a backoff weight
    # and a start.
    costs = np.diff(words.offsets) + np.diff(spellings.offsets) * (shapes == NO_SHAPE)
    costs = costs + 1 + 1.1 * options.bits / 8 + (options.bits / 8 + 3) * (order > 1)
    counts = vocabulary.counts[len(MARKERS) :]
    spent = np.cumsum(costs[len(MARKERS) :][np.argsort(-counts, kind="stable")])
    corrections = sum(array.nbytes for array in pack_cleaner(text.corpus.cleaner)[1].values())
    free = max(1, options.ngram_bytes - corrections - _HEADER_BYTES_AN_ORDER * (order + 1))
    size = int(spent.searchsorted(0.99 * free if order == 1 else _MAX_SHARE_FOR_WORDS * free))
    if order > 1:
        min_count = round(_MIN_COUNT_FACTOR * text.words / free)
        size = min(size, int(np.count_nonzero(counts >= min_count)))
    return max(1, size)
