"""Guessing from word frequencies how a run of tokens goes on, which spares a pass of the model."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import accumulate
from typing import NamedTuple

from nextword.candidates.neural.tokens import Tokens
from nextword.text.characters import fold

_LEAST_SHARE = 0.01


class Completion(NamedTuple):
    word: str
    """Folded."""
    ending: str
    """What is still to be written."""
    share: float


class TokenLexicon:
    def __init__(self, tokens: Tokens, weights: Mapping[str, float]) -> None:
        """`weights` has the frequent words of the language, in their usual spelling."""
        totals: defaultdict[str, float] = defaultdict(float)
        steps = []
        for spelling, weight in weights.items():
            word = fold(spelling)
            for spaced in accumulate(
                tokens.folded[token] for token in tokens.encode(" " + spelling)
            ):
                beginning = spaced[1:]
                totals[beginning] += weight
                steps.append((beginning, word, spelling, weight))

        # A rare word may well be the start of one that is too rare to be listed: `Zucker`.
        unlisted = min(weights.values(), default=0.0)
        self._completions: dict[str, list[Completion]] = {}
        self._whole_word_shares: dict[str, float] = {}
        for beginning, word, spelling, weight in steps:
            share = weight / totals[beginning]
            if beginning == word:
                self._whole_word_shares[word] = weight / (totals[word] + unlisted)
            if share >= _LEAST_SHARE and word.startswith(beginning):
                ending = (spelling if len(spelling) == len(word) else word)[len(beginning) :]
                self._completions.setdefault(beginning, []).append(Completion(word, ending, share))

    def completions(self, beginning: str) -> list[Completion]:
        """Return the likely words whose first tokens spell the folded `beginning`."""
        return self._completions.get(beginning, [])

    def whole_word_share(self, beginning: str) -> float:
        """Return how often these tokens are a whole word: `store` nearly always, `didn` never."""
        return self._whole_word_shares.get(beginning, 0.0)
