"""The deep model's best words for a cursor, and what it tells the ranker about each candidate.

A frequent word has a logit of its own. A rare one shares that of its class, by ending and case:

    logit(word) = logit(class) + ln(P_unigram(word) / P_unigram(class))
"""

import math
from typing import NamedTuple

import numpy as np

from nextword.candidates.cursor import Cursor
from nextword.candidates.deep.lstm import Lstm, Matrix, Rows, fast_exp, logits
from nextword.candidates.deep.states import States
from nextword.candidates.ranker.features import (
    FLOOR,
    IS_RARE,
    LINE_SCORE,
    LINE_SHARE,
    SHARE,
    FeatureInputs,
    Shortlist,
    Style,
    shortlist,
    style_at,
)
from nextword.candidates.ranker.vectors import assign_rows
from nextword.kernels import inner_kernel, kernel, pinned, vector_kernel
from nextword.model.mass import LN_10, AllowedWords
from nextword.model.tables import Floats
from nextword.model.vocabulary import Vocabulary
from nextword.text.strings import Ids

PROPOSED = 12
"""How many of its own best words the deep model adds to the shortlist."""
_NEVER = -1e4


class _Outputs(NamedTuple):
    vectors: Matrix
    """With a bias of `_NEVER` for the frequent words that are not allowed."""
    frequent: Ids
    row_of_word: Rows
    log_share_of_row: Floats


class DeepScorer:
    def __init__(
        self, inputs: FeatureInputs, vocabulary: Vocabulary, lstm: Lstm, frequent: Ids
    ) -> None:
        self.inputs = inputs
        rows, log_shares = rows_and_shares(vocabulary, inputs.allowed, lstm, frequent)
        biases = lstm.vectors.biases.copy()
        biases[np.flatnonzero(~inputs.allowed.offerable[frequent])] = _NEVER
        self._outputs = _Outputs(lstm.vectors._replace(biases=biases), frequent, rows, log_shares)
        self._states = States(lstm, rows)

    def shortlist(self, cursor: Cursor, count: int) -> Shortlist:
        return self.shortlist_at(self._states.after(cursor.history), cursor, count)

    def shortlist_at(self, state: Floats, cursor: Cursor, count: int) -> Shortlist:
        span = cursor.first_id, cursor.end_id
        return deep_shortlist(
            self.inputs, self._outputs, state, cursor.history, *span, style_at(cursor), count
        )

    def add_features(self, history: Ids, words: Ids, features: Floats) -> None:
        _add_features(self._outputs, self._states.after(history), words, -math.inf, features)


def rows_and_shares(
    vocabulary: Vocabulary, allowed: AllowedWords, lstm: Lstm, frequent: Ids
) -> tuple[Rows, Floats]:
    """Return each word's row, and the natural log of its share of that row's probability."""
    rows = assign_rows(vocabulary.words, vocabulary.shapes, frequent, len(lstm.vectors.codes))
    unigrams = np.diff(allowed.unigram_sums) + 1e-30
    return rows, np.log(unigrams / np.bincount(rows, unigrams)[rows]).astype(np.float32)


@pinned
@kernel
def deep_shortlist(
    inputs: FeatureInputs,
    outputs: _Outputs,
    state: Floats,
    history: Ids,
    first_id: int,
    end_id: int,
    style: Style,
    count: int,
) -> Shortlist:
    # Frequent words have their rows in the order of their ids, so those that fit are a range.
    first_row = _rows_below(outputs.frequent, first_id)
    scores = logits(outputs.vectors, state, first_row, _rows_below(outputs.frequent, end_id))
    proposed, best = np.empty(PROPOSED, np.uint32), np.full(PROPOSED, _NEVER / 2, np.float32)
    size = 0
    for row, score in enumerate(scores):
        if score > best[PROPOSED - 1]:
            place, size = min(size, PROPOSED - 1), min(size + 1, PROPOSED)
            while place and best[place - 1] < score:
                best[place], proposed[place] = best[place - 1], proposed[place - 1]
                place -= 1
            best[place], proposed[place] = score, outputs.frequent[first_row + row]
    log_total = best[0] + math.log(_sum_exp(scores, best[0])) if size else -math.inf
    listed = shortlist(inputs, history, first_id, end_id, style, count, proposed[:size])
    _add_features(outputs, state, listed.words[: len(listed.features)], log_total, listed.features)
    return listed


@kernel
def _add_features(
    outputs: _Outputs, state: Floats, words: Ids, log_total: float, features: Floats
) -> None:
    """`log_total` is ln(sum(exp(logit))) over the frequent words that fit; -inf for `words` alone.

    LINE_SHARE is a word's share of that total and of the rare words listed. LINE_SCORE is the mean
    of this share and the n-grams' own, which is close to what the ranker should say.
    """
    scores, has_total = np.empty(len(words)), log_total > -math.inf
    for place, word in enumerate(words):
        row: int = np.int64(outputs.row_of_word[word])  # type: ignore[assignment]
        score = logits(outputs.vectors, state, row, row + 1)[0] + outputs.log_share_of_row[word]
        scores[place], features[place, IS_RARE] = score, row >= len(outputs.frequent)
        if features[place, IS_RARE] or not has_total:
            log_total = np.logaddexp(log_total, score)
    for place in range(len(words)):
        share = math.exp(scores[place] - log_total) + 10**FLOOR
        features[place, LINE_SHARE] = math.log10(share)
        by_ngrams = math.exp(LN_10 * features[place, SHARE])
        features[place, LINE_SCORE] = math.log10((share + by_ngrams) / 2)


@inner_kernel
def _rows_below(frequent: Ids, word: int) -> int:
    low, high = 0, len(frequent)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if frequent[middle] < word else (low, middle)
    return low


@vector_kernel
def _sum_exp(scores: Floats, highest: np.float32) -> float:
    total = np.float32(0)
    for row in range(len(scores)):
        total += fast_exp(scores[row] - highest)
    return total  # type: ignore[return-value]
