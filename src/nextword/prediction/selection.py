"""The one place where candidates are filtered, whichever source they come from."""

from collections.abc import Callable, Set

from nextword.candidates.cursor import Cursor
from nextword.candidates.filtering import WordFilter
from nextword.candidates.source import Candidate, CandidateSource
from nextword.text.characters import fold

UserVerdict = Callable[[str], bool | None]
"""For a folded word: True if the user chose it, False if they blocked it, and else None."""


class Selection:
    def __init__(self, word_filter: WordFilter, user_verdict: UserVerdict | None = None) -> None:
        self._filter, self._user_verdict = word_filter, user_verdict

    def allows(self, before: str, word: str) -> bool:
        """Tell whether a word may be offered after a text."""
        verdict = self._user_verdict(fold(word)) if self._user_verdict else None
        return verdict is not False and self._filter.allows_after(before, word, verdict is True)

    def is_chosen(self, word: str) -> bool:
        """Tell whether the user added a word."""
        return bool(self._user_verdict and self._user_verdict(fold(word)))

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
