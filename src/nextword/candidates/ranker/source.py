"""Candidates from the n-gram model, reordered by the ranker that its file holds."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.cursor import Cursor
from nextword.candidates.deep.scorer import DeepScorer
from nextword.candidates.deep.storage import has_deep_model, open_lstm
from nextword.candidates.engine import Engine
from nextword.candidates.ngrams import Found
from nextword.candidates.ranker.features import FeatureInputs, LineScorer, describe, style_at
from nextword.candidates.ranker.network import Network, chances
from nextword.candidates.ranker.vector_scorer import VectorScorer
from nextword.candidates.source import Candidate, CandidateSource, Rescorer
from nextword.kernels import kernel, pinned
from nextword.model.model import Model
from nextword.model.tables import Floats
from nextword.model.trie import match_history
from nextword.text.characters import Bytes
from nextword.text.strings import Ids
from nextword.text.tokenizer import UNKNOWN


class Ranker(Rescorer):
    """For speed, its kernels search the n-grams themselves, so `best` asks no other source."""

    def __init__(self, below: CandidateSource, engine: Engine) -> None:
        super().__init__(below)
        self._ngrams, model = engine.ngrams, engine.model
        inputs, file = FeatureInputs.of(model, engine.ngrams.allowed), model.file
        self._scorer: LineScorer
        with file.reading():
            self._network = Network.open(file)
            if has_deep_model(file):
                self._scorer = DeepScorer(inputs, model.vocabulary, *open_lstm(file))
            else:
                self._scorer = VectorScorer.open(inputs, model.vocabulary, file)

    def best(self, cursor: Cursor, count: int) -> list[Candidate]:
        listed = self._scorer.shortlist(cursor, count)
        return self._ngrams.spell_all(reorder(self._network, *listed, count))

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
        inputs = self._scorer.inputs
        matches = match_history(inputs.trie, cursor.history)
        features = describe(inputs, matches, cursor.history, known, style, mass)
        self._scorer.add_features(cursor.history, known, features)
        ranked = chances(self._network, features)
        changes = np.log10(ranked / ranked.sum() * mass) - plain
        change_of = dict(zip(known.tolist(), changes.tolist(), strict=True))
        return [
            score + change_of.get(first, 0) for score, first in zip(scores, firsts, strict=True)
        ]


def has_ranker(model: Model) -> bool:
    return "ranker.hidden" in model.file


@pinned
@kernel
def reorder(
    network: Network,
    words: Ids,
    shapes: Bytes,
    features: Floats,
    shares: NDArray[np.float64],
    count: int,
) -> Found:
    """Return the best `count` words of a `Shortlist`."""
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
    return [(words[at], shapes[at], shares[at]) for at in range(min(count, len(words)))]
