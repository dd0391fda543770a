"""Candidates from the n-gram model, reordered by the ranker that its file holds."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.cursor import Cursor
from nextword.candidates.engine import Engine
from nextword.candidates.ranker.features import (
    FEATURES,
    FeatureInputs,
    Style,
    describe,
    shortlist,
    style_at,
)
from nextword.candidates.ranker.network import HIDDEN, Network, chances
from nextword.candidates.ranker.vectors import TABLES, WIDTH, Vectors, assign_rows
from nextword.candidates.source import Candidate, CandidateSource, Rescorer
from nextword.kernels import kernel
from nextword.model.mass import AllowedWords
from nextword.model.model import Model
from nextword.model.tables import Floats
from nextword.model.trie import match_history
from nextword.text.characters import Bytes
from nextword.text.strings import Ids
from nextword.text.tokenizer import UNKNOWN

_TYPES: dict[str, type[np.generic]] = {
    "frequent": np.uint32,
    "codes": np.int8,
    "scales": np.float32,
    "hidden": np.float32,
    "output": np.float32,
}


class Ranker(Rescorer):
    """For speed, one kernel both searches the n-grams and ranks, so `best` does not ask below."""

    def __init__(self, below: CandidateSource, engine: Engine) -> None:
        super().__init__(below)
        self._ngrams = engine.ngrams
        with engine.model.file.reading():
            self._open(engine.model)

    def _open(self, model: Model) -> None:
        frequent, codes, scales, hidden, output = (
            model.file.array(f"ranker.{name}", kind) for name, kind in _TYPES.items()
        )
        rows, members = len(codes), codes.shape[2]
        shapes = (frequent.shape, codes.shape, scales.shape, hidden.shape, output.shape)
        expected = (
            (len(frequent),),
            (rows, TABLES, members, WIDTH),
            (rows, TABLES),
            (FEATURES + 1, HIDDEN),
            (HIDDEN + 1,),
        )
        is_finite = all(np.isfinite(values).all() for values in (scales, hidden, output))
        if shapes != expected or not (is_finite and members and len(frequent) + 4 <= rows <= 2**16):
            raise ValueError("ranker")
        self._inputs = feature_inputs(model, self._ngrams.allowed, frequent, codes, scales)
        self._network = Network(hidden, output)

    def best(self, cursor: Cursor, count: int) -> list[Candidate]:
        words, shapes, probabilities = _best(
            self._inputs,
            self._network,
            cursor.history,
            cursor.first_id,
            cursor.end_id,
            style_at(cursor),
            count,
        )
        return self._ngrams.spell_all(words, shapes, probabilities)

    def score(self, cursor: Cursor, choices: Sequence[str]) -> list[float]:
        """Rescore each choice's first word, if known, and keep the n-grams' total for those words.

        P(first) = chance(first) / sum(chances) * sum(P_ngram(first))
        """
        scores = self.below.score(cursor, choices)
        firsts = [int(self._ngrams.tokens(choice)[0]) for choice in choices]
        known = np.array(sorted(set(firsts) - {UNKNOWN}), np.uint32)
        if len(known) < 2:
            return scores
        plain = np.array([self._ngrams.token_scores(cursor, word[None])[0] for word in known])
        mass = max(float(np.sum(10.0**plain)), 1e-99)
        # Choosing among a few words is like choosing among the completions of a letter or two.
        style = (math.log1p(2), *style_at(cursor)[1:])
        matches = match_history(self._inputs.trie, cursor.history)
        features = describe(self._inputs, matches, cursor.history, known, style, mass)
        ranked = chances(self._network, features)
        changes = np.log10(ranked / ranked.sum() * mass) - plain
        change_of = dict(zip(known.tolist(), changes.tolist(), strict=True))
        return [
            score + change_of.get(first, 0) for score, first in zip(scores, firsts, strict=True)
        ]


def has_ranker(model: Model) -> bool:
    return "ranker.codes" in model.file


def feature_inputs(
    model: Model, allowed: AllowedWords, frequent: Ids, codes: NDArray[np.int8], scales: Floats
) -> FeatureInputs:
    vocabulary = model.vocabulary
    rows = assign_rows(vocabulary.words, vocabulary.shapes, frequent, len(codes))
    vectors = Vectors(rows, codes, scales)
    return FeatureInputs(
        model.trie, allowed, vocabulary.exceptions, vocabulary.shapes, vectors, len(frequent)
    )


def pack_ranker(frequent: Ids, vectors: Vectors, network: Network) -> dict[str, NDArray[Any]]:
    arrays: list[NDArray[Any]] = [frequent, vectors.codes, vectors.scales, *network]
    return {f"ranker.{name}": array for name, array in zip(_TYPES, arrays, strict=True)}


@kernel
def _best(
    inputs: FeatureInputs,
    network: Network,
    history: Ids,
    first_id: int,
    end_id: int,
    style: Style,
    count: int,
) -> tuple[Ids, Bytes, NDArray[np.float64]]:
    words, shapes, features, shares = shortlist(inputs, history, first_id, end_id, style, count)
    # P(word) = weight / sum(weights), where a word's weight is the network's chance if it is on
    # the shortlist, and otherwise its n-gram share.
    beyond, listed = 1.0, 0.0
    for place, chance in enumerate(chances(network, features)):
        beyond, listed = beyond - shares[place], listed + chance
        shares[place] = chance
    total = listed + max(beyond, 0.0)
    # An insertion sort, since all but the shortlist is in order already.
    for place in range(len(words)):
        word, shape, share = words[place], shapes[place], shares[place] / total
        while place and shares[place - 1] < share:
            words[place], shapes[place] = words[place - 1], shapes[place - 1]
            shares[place] = shares[place - 1]
            place -= 1
        words[place], shapes[place], shares[place] = word, shape, share
    return words[:count], shapes[:count], shares[:count]
