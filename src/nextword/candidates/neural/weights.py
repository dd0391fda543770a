"""How far to trust the neural model against the n-grams, by language and by situation.

It is a logistic regression: weight = sigmoid(coefficients . situation).
"""

import math
import operator
import re
from typing import NamedTuple

_INFORMAL = re.compile(r"\A\W*[a-zа-я]|[@#]\w|[!?]{2}|[:;]-?[()DP]|\b(?:i|u|lol|RT)\b")
_LEAST_MASS = 1e-12


class Terms(NamedTuple):
    """A situation, or the coefficients by which it gives the log-odds of the neural model."""

    constant: float
    inside_word: float
    first_word: float
    context: float
    """The logarithm of one more than the number of words before the cursor, in its line."""
    informal: float
    """Whether the line looks like a tweet or a chat message."""
    surprise: float
    """How unlikely the neural model found the typed letters, in powers of ten."""


class Blend(NamedTuple):
    preamble: str
    """Read before the text. Without one, the model expects the top of a web page."""
    coefficients: Terms

    def weight(self, situation: Terms) -> float:
        """Return the neural model's share of the mixture."""
        odds = math.exp(sum(map(operator.mul, self.coefficients, situation)))
        return odds / (1 + odds)


PREAMBLES = {"en": "Here's what people are writing today.\n"}

# As printed by `python -m benchmarks.neural_weights`, for the default model.
_COEFFICIENTS = {
    "de": Terms(-2.16, -0.19, -1.01, 0.85, 0.1, -0.02),
    "en": Terms(0.36, -0.34, -0.61, 0.65, -0.45, -0.32),
    "fi": Terms(-0.83, -0.04, -0.48, 0.29, 0.13, -0.17),
    "ru": Terms(0.39, 0.34, -0.62, 0.18, 0.59, -0.41),
}
_UNFITTED = Terms(-2.0, 0.0, 0.0, 0.0, 0.0, 0.0)
"""For other languages the weight is always sigmoid(-2) = 0.12."""


def blend_for(language: str) -> Blend:
    return Blend(PREAMBLES.get(language, ""), _COEFFICIENTS.get(language, _UNFITTED))


def situation(before: str, typed: str = "", mass: float = 1.0) -> Terms:
    """Describe a cursor; `mass` is the neural probability of all words that start with `typed`."""
    line = before.rpartition("\n")[2]
    words = len(line.split())
    return Terms(
        constant=1.0,
        inside_word=float(bool(typed)),
        first_word=float(not words),
        context=math.log1p(words),
        informal=float(bool(_INFORMAL.search(line))),
        surprise=-math.log10(max(mass, _LEAST_MASS)) if typed else 0.0,
    )
