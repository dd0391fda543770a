"""Offering what the user's abbreviations stand for, and reading them as that in the context."""

from collections.abc import Sequence

from nextword.candidates.cursor import Cursor
from nextword.candidates.reader import Reader
from nextword.candidates.source import Candidate, CandidateSource, Rescorer
from nextword.model.model import Model
from nextword.personal.replacements import Replacements
from nextword.text.characters import fold

_SHARE = 0.5
"""P(word) = _SHARE * [word is the expansion] + (1 - _SHARE) * P_below(word)."""


class Expansions(Rescorer):
    def __init__(self, below: CandidateSource, model: Model, replacements: Replacements) -> None:
        super().__init__(below)
        self._reader, self._replacements = Reader(model), replacements

    def interpret(self, cursor: Cursor) -> Cursor:
        expanded = self._replacements.expand(cursor.before)
        if expanded != cursor.before:
            read = self._reader.read(expanded + cursor.typed)
            cursor = read._replace(after=cursor.after)
        return self.below.interpret(cursor)

    def best(self, cursor: Cursor, count: int) -> list[Candidate]:
        found = self.below.best(cursor, count)
        expansion = self._replacements.expansions.get(fold(cursor.typed))
        if not expansion:
            return found
        others = [(word, share) for word, share in found if fold(word) != fold(expansion)]
        own = sum(share for word, share in found if fold(word) == fold(expansion))
        first = (expansion, _SHARE + (1 - _SHARE) * own if others else 1.0)
        return [first, *((word, (1 - _SHARE) * share) for word, share in others)][:count]

    def score(self, cursor: Cursor, choices: Sequence[str]) -> list[float]:
        return self.below.score(cursor, [self._replacements.expand(one) for one in choices])
