"""How much the user's counts weigh beside the model.

Before the scores are scaled to sum to one, a word w after the tokens u v has

    score(w) = P_below(w) * preference(w) + unigram(w)
             + pair(v) * count(v w) + triple(u v) * count(u v w)

Each of the four factors is a product of features, each raised to an exponent. Counts are less
`DISCOUNT`. `python -m benchmarks.fit_mixing` fits the exponents.
"""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from nextword.personal.counts import Followers

EXPONENTS_FILE = Path(__file__).with_name("exponents.json")
EXPONENTS: dict[str, list[float]] = json.loads(EXPONENTS_FILE.read_text("utf-8"))

CONTEXTS = ("pair", "triple")
DISCOUNT = 0.5
_LEAST_WEIGHT = 0.15
_TYPICAL_RATE = 1e-3
_USUALLY_UNUSUAL = 0.1
_FEW_WORDS = 200
"""Added to the size of a dictionary, so that its first words do not weigh without bound."""


class Totals(NamedTuple):
    size: int = 0
    """The sum of the counts of all the user's words."""
    unusual: int = 0
    """The part of that for words that are rare in the model, as jargon and names are."""

    @property
    def features(self) -> tuple[float, float]:
        size = self.size + _FEW_WORDS
        return size, (self.unusual + _USUALLY_UNUSUAL * _FEW_WORDS) / size


def factor(term: str, features: Sequence[float]) -> float:
    return math.prod(map(pow, features, EXPONENTS[term]))


def context_weight(length: int, followers: Followers, totals: Totals) -> float:
    """Return pair(v) or triple(u v). People expect a phrase back at once, so it has a floor."""
    fitted = factor(CONTEXTS[length - 1], context_features(followers, totals))
    return max(fitted, length * _LEAST_WEIGHT / (followers.total + 2))


def preference_features(count: int, model_rate: float, totals: Totals) -> tuple[float, float]:
    """The user's count of a word, and the count that the model expects. A typical word has 1, 1."""
    typical = totals.size * _TYPICAL_RATE + 0.5
    return (count + 0.5) / typical, (totals.size * model_rate + 0.5) / typical


def unigram_features(count: float, totals: Totals) -> tuple[float, ...]:
    return math.e, count, *totals.features


def context_features(followers: Followers, totals: Totals) -> tuple[float, ...]:
    """How often the user wrote a context, and with how many different words after it."""
    return math.e, followers.total + 1, len(followers.weights) + 1, *totals.features
