"""Known words in forms that were never seen: after an elision (`l'école`), and as possessives."""

import functools
import unicodedata
from operator import itemgetter

from nextword.candidates.cursor import Cursor
from nextword.candidates.engine import Engine
from nextword.candidates.loose import MINOR_SHARE
from nextword.candidates.source import Candidate, CandidateSource, Rescorer
from nextword.text.characters import fold, tidy
from nextword.text.shapes import capitalise

# The commonest of French, Italian and Catalan. A model shows the others by its own words.
_ELIDED = frozenset(
    "c d j l m n s t qu jusqu lorsqu puisqu quoiqu un all dall dell nell sull quest quell".split()  # noqa: SIM905
)
_ELIDES_BEFORE = "aeiouyhœæ"
_LEAST_FORMS = 4
_LEAST_POSSESSIVES = 0.01
_ASKED = 24


class Apostrophes(Rescorer):
    def __init__(self, below: CandidateSource, engine: Engine) -> None:
        super().__init__(below)
        self._model, self._vocabulary = engine.model, engine.model.vocabulary

    def best(self, cursor: Cursor, count: int) -> list[Candidate]:
        found, typed = self.below.best(cursor, count), cursor.typed
        if typed.isalpha() or not typed:
            return found
        head, apostrophe, tail = tidy(typed).rpartition("'")
        if not (head and apostrophe):
            return found
        if not tail:  # A correction that only drops the apostrophe is no help.
            found = [candidate for candidate in found if fold(candidate[0]) != fold(head)]
        folded = fold(typed)
        is_seen = cursor.first_id < cursor.end_id
        is_seen = is_seen or any(fold(word).startswith(folded) for word, _ in found)
        if self._is_elided(fold(head)):
            built = self._after_elision(cursor, head, tail, count)
        else:
            built = self._possessive(cursor, head, tail, is_seen)
        if not built:
            return found
        # A plural's apostrophe is whole as it stands. Otherwise a seen form goes first.
        weight = MINOR_SHARE if is_seen and not built[0][0].endswith("'") else 1 - MINOR_SHARE
        if not found:
            return built[:count]
        merged = {fold(word): (word, share * weight) for word, share in built}
        for word, share in found:
            _, own = merged.get(fold(word), (word, 0.0))
            merged[fold(word)] = word, own + share * (1 - weight)
        return sorted(merged.values(), key=itemgetter(1), reverse=True)[:count]

    def _after_elision(self, cursor: Cursor, head: str, tail: str, count: int) -> list[Candidate]:
        if tail and not _takes_elision(tail):
            return []
        write = capitalise if tail[:1].isupper() else str
        return [
            (f"{fold(head)}'{write(word)}", share)
            for word, share in self._completions(cursor, tail, max(count, _ASKED))
            if _takes_elision(word) and "'" not in word and len(word) > 1
        ]

    def _possessive(self, cursor: Cursor, head: str, tail: str, is_seen: bool) -> list[Candidate]:
        stem = fold(head)
        # In `goin'` the apostrophe stands for a letter.
        is_clipped = head.islower() and stem.endswith("in") and self._vocabulary.find(f"{stem}g")
        is_whole = not tail and (stem.endswith("s") or is_clipped)
        if not (
            self._has_possessives and (is_whole or (tail.lower() in ("", "s") and not is_seen))
        ):
            return []
        owners = [word for word, _ in self._completions(cursor, head, _ASKED) if fold(word) == stem]
        if not owners and (word := self._vocabulary.find(stem)):
            owners = [self._vocabulary.spelling(word)]
        return [(owner + ("'" if is_whole else "'s"), 1.0) for owner in owners[:1]]

    def _completions(self, cursor: Cursor, typed: str, count: int) -> list[Candidate]:
        """Return the words that begin with a part of what was typed, the user's own among them."""
        prefix = fold(typed)
        first, end = self._vocabulary.span(prefix)
        found = self.below.best(cursor._replace(typed=typed, first_id=first, end_id=end), count)
        return [(word, share) for word, share in found if fold(word).startswith(prefix)]

    def _is_elided(self, head: str) -> bool:
        if head in _ELIDED:
            return self._model.language != "en"
        first, end = self._vocabulary.span(f"{head}'")
        if end - first < _LEAST_FORMS:
            return False
        sample = range(first, end, (end - first) // _ASKED + 1)
        tails = [self._vocabulary.words.at(word)[len(head) + 1 :] for word in sample]
        # Turkish puts endings after an apostrophe, and those are no words.
        fitting = [
            t for t in tails if len(t) > 3 and _takes_elision(t) and self._vocabulary.find(t)
        ]
        return 2 * len(fitting) > len(tails)

    @functools.cached_property
    def _has_possessives(self) -> bool:
        words = self._vocabulary.words
        is_english = self._model.language in ("en", "")
        return is_english or words.text.tobytes().count(b"'s\n") > _LEAST_POSSESSIVES * words.size


def _takes_elision(word: str) -> bool:
    return unicodedata.normalize("NFD", word[0].lower())[0] in _ELIDES_BEFORE
