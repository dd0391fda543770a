"""The one place where candidates are filtered, whichever source they come from."""

from collections.abc import Set
from typing import Protocol

from nextword.candidates.cursor import Cursor
from nextword.candidates.filtering import WordFilter
from nextword.candidates.source import Candidate, CandidateSource
from nextword.candidates.typos.joining import JoinedWord
from nextword.text.characters import fold


class UserChoices(Protocol):
    def blocks(self, before: str, word: str) -> bool: ...

    def adds(self, before: str, word: str) -> bool: ...


class Selection:
    def __init__(self, word_filter: WordFilter, user: UserChoices | None = None) -> None:
        self._filter, self._user = word_filter, user

    def allows(self, before: str, word: str) -> bool:
        """Tell whether a word may be offered after a text."""
        if type(word) is JoinedWord:
            before = word.cursor.before
        if self._user and self._user.blocks(before, word):
            return False
        return self._filter.allows_after(before, word) or (
            self.is_chosen(word, before) and self._filter.allows_after(before, word, True)
        )

    def is_chosen(self, word: str, before: str = "") -> bool:
        """Tell whether the user added a word, or an entry that it completes after `before`."""
        return self._user is not None and self._user.adds(before, word)

    def best(
        self, source: CandidateSource, cursor: Cursor, count: int, skipped: Set[str] = frozenset()
    ) -> list[Candidate]:
        """Return the source's best `count` words that are allowed and, folded, not in `skipped`."""
        asked, before, allows = count + len(skipped), cursor.before, self.allows
        while True:
            found = source.best(cursor, asked)
            kept = [candidate for candidate in found if allows(before, candidate[0])]
            if skipped:
                kept = [candidate for candidate in kept if fold(candidate[0]) not in skipped]
            if len(kept) == len(found):
                return found[:count]
            if len(kept) >= count or len(found) < asked:
                break
            asked = 2 * asked + 2
        # The share of the refused words is spread over all the others, listed or not.
        unlisted = max(1 - sum(share for _, share in found), 0.0)
        total = unlisted + sum(share for _, share in kept)
        return [(word, share / total if share else 0.0) for word, share in kept[:count]]
