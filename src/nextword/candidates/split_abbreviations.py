"""Offering `p.m.` whole from a model that knows it only as `p`, `.`, `m` and `.`.

Such models come from version 1 files, from version 1 counts, and from other toolkits.
"""

import functools
import re
from operator import itemgetter

import numpy as np

from nextword.candidates.cursor import Cursor
from nextword.candidates.engine import Engine
from nextword.candidates.reader import sure_letter
from nextword.candidates.source import Candidate, CandidateSource, Rescorer
from nextword.model.mass import token_chances
from nextword.text.characters import fold

_SURE, _LIKELY, _POSSIBLE = 0.5, 0.25, 0.1
_WITHOUT_LAST_DOT = 0.1
_MOST_LETTERS = 4
_SPARE = 4
_CONTEXT = 2
_ABBREVIATION = re.compile(r"(?<![\w'’])(?:[^\W\d_]\.){2,} ?\Z")


class SplitAbbreviations(Rescorer):
    def __init__(self, below: CandidateSource, engine: Engine) -> None:
        super().__init__(below)
        self._model, self._vocabulary = engine.model, engine.model.vocabulary
        self._sequel = functools.lru_cache(8192)(self._find_sequel)
        self._may_go_on = functools.lru_cache(8192)(self._find_if_dot_follows)

    def best(self, cursor: Cursor, count: int) -> list[Candidate]:
        before, typed = cursor.before, cursor.typed
        if len(typed) > 1:
            is_begun = typed[1:] == "."
            return self._after_dot(cursor)[:count] if is_begun else self.below.best(cursor, count)
        if not typed and "." in before[-2:] and _ABBREVIATION.search(before[-12:]):
            # The model cannot tell that the abbreviation is over, and would go on with it.
            found = self.below.best(cursor, count + _SPARE)
            return [(word, share) for word, share in found if len(word) > 1][:count]
        found = self.below.best(cursor, count)
        for place, (word, share) in enumerate(found):
            if len(word) == 1 and self._may_go_on(cursor.history.item(-1), word):
                sequel = self._sequel(word, *cursor.history[-_CONTEXT:].tolist())
                if len(sequel) > 1:
                    found[place] = word + sequel, share
                elif sequel and before.endswith("."):
                    found[place] = self._cased(word, before[-2:]) + sequel, share
        return found

    def _after_dot(self, cursor: Cursor) -> list[Candidate]:
        """For `p.`, offer `p.m.`; and `p.m` too, since people write both."""
        begun, letters = cursor.typed, self._vocabulary.single_letters
        history = [*cursor.history[-self._model.order :], *map(self._vocabulary.find, fold(begun))]
        chances = token_chances(self._model.trie, np.array(history, np.uint32), letters)
        found: list[Candidate] = []
        for place in np.argsort(-chances)[:_SPARE].tolist():
            letter = self._vocabulary.spelling(int(letters[place]))
            word, share = begun + self._cased(letter, begun), chances.item(place)
            found += (
                (f"{word}.", share * (1 - _WITHOUT_LAST_DOT)),
                (word, share * _WITHOUT_LAST_DOT),
            )
        return sorted(found, key=itemgetter(1), reverse=True)

    def _cased(self, letter: str, begun: str) -> str:
        """A model learns no case after a dot. Only German mixes cases there, as in `z.B.`."""
        if begun.isupper():
            return letter.upper()
        return letter if self._model.language == "de" else letter.lower()

    def _find_if_dot_follows(self, previous: int, letter: str) -> bool:
        """A cheap first test, since `a` and `I` are among the best words all the time."""
        return self._dot_chance([previous, self._vocabulary.find(fold(letter))]) > _POSSIBLE

    def _find_sequel(self, letter: str, *context: int) -> str:
        """Return the dots and letters that probably follow a letter."""
        tokens, sequel = [*context, self._vocabulary.find(fold(letter))], ""
        for count in range(_MOST_LETTERS):
            if self._dot_chance(tokens) < (_LIKELY if count else _SURE):
                break
            tokens.append(self._vocabulary.find("."))
            sequel += "."
            following = sure_letter(self._model, np.array(tokens, np.uint32))
            if not following or (count and self._dot_chance([*tokens, following]) < _SURE):
                break
            tokens.append(following)
            sequel += self._cased(self._vocabulary.spelling(following), letter)
        return sequel

    def _dot_chance(self, tokens: list[int]) -> float:
        dot = np.array([self._vocabulary.find(".")], np.uint32)
        return float(token_chances(self._model.trie, np.array(tokens, np.uint32), dot)[0])
