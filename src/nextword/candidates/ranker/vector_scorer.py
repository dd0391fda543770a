"""What the word vectors tell the ranker about each candidate."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.cursor import Cursor
from nextword.candidates.ranker.features import (
    AFTER,
    IS_RARE,
    LINE_SCORE,
    LINE_SHARE,
    FeatureInputs,
    Shortlist,
    Style,
    shortlist,
    style_at,
)
from nextword.candidates.ranker.vectors import TABLES, WIDTH, Vectors, assign_rows, suitabilities
from nextword.kernels import kernel, pinned
from nextword.model.file import ModelFile
from nextword.model.mass import LN_10
from nextword.model.tables import Floats
from nextword.model.vocabulary import Vocabulary
from nextword.text.strings import Ids

_TYPES: dict[str, type[np.generic]] = {
    "frequent": np.uint32,
    "codes": np.int8,
    "scales": np.float32,
}


class VectorScorer:
    def __init__(
        self,
        inputs: FeatureInputs,
        vocabulary: Vocabulary,
        frequent: Ids,
        codes: NDArray[np.int8],
        scales: Floats,
    ) -> None:
        self.inputs = inputs
        arrays: list[NDArray[Any]] = [frequent, codes, scales]
        self.arrays = {f"ranker.{name}": array for name, array in zip(_TYPES, arrays, strict=True)}
        rows = assign_rows(vocabulary.words, vocabulary.shapes, frequent, len(codes))
        self._vectors, self._frequent_count = Vectors(rows, codes, scales), len(frequent)

    @staticmethod
    def open(inputs: FeatureInputs, vocabulary: Vocabulary, file: ModelFile) -> "VectorScorer":
        frequent, codes, scales = (file.array(f"ranker.{x}", kind) for x, kind in _TYPES.items())
        rows, members = len(codes), codes.shape[2]
        expected = ((len(frequent),), (rows, TABLES, members, WIDTH), (rows, TABLES))
        fits = (frequent.shape, codes.shape, scales.shape) == expected
        if not (
            fits and np.isfinite(scales).all() and members and len(frequent) + 4 <= rows <= 2**16
        ):
            raise ValueError("ranker")
        return VectorScorer(inputs, vocabulary, frequent, codes, scales)

    def shortlist(self, cursor: Cursor, count: int) -> Shortlist:
        return _shortlist(
            self.inputs,
            self._vectors,
            self._frequent_count,
            cursor.history,
            cursor.first_id,
            cursor.end_id,
            style_at(cursor),
            count,
        )

    def add_features(self, history: Ids, words: Ids, features: Floats) -> None:
        _add_features(self._vectors, self._frequent_count, history, words, features)


@pinned
@kernel
def _shortlist(
    inputs: FeatureInputs,
    vectors: Vectors,
    frequent_count: int,
    history: Ids,
    first_id: int,
    end_id: int,
    style: Style,
    count: int,
) -> Shortlist:
    listed = shortlist(inputs, history, first_id, end_id, style, count, history[:0])
    ranked = listed.words[: len(listed.features)]
    _add_features(vectors, frequent_count, history, ranked, listed.features)
    return listed


@kernel
def _add_features(
    vectors: Vectors, frequent_count: int, history: Ids, words: Ids, features: Floats
) -> None:
    """LINE_SHARE is P(word | previous word) * exp(LINE_SCORE), normalised over the words."""
    scores, total = suitabilities(vectors, history, words), 1e-60
    for place, word in enumerate(words):
        row = features[place]
        row[IS_RARE] = vectors.rows[word] >= frequent_count
        row[LINE_SCORE] = scores[place]
        row[LINE_SHARE] = row[AFTER + 1] + min(max(scores[place], -30.0), 30.0) / LN_10
        total += math.exp(LN_10 * row[LINE_SHARE])
    for place in range(len(words)):
        features[place, LINE_SHARE] -= math.log10(total)
