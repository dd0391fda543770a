"""Entries that are more than a run of letters, such as `Anne-Marie`, `4077XY` or a sentence.

Such a compound may have begun before the word at the cursor. Its candidate is then only its rest,
`York` at `New Y`, so that everything which reads candidates can treat it as a word.
`CompoundEntries.whole` turns that back into the entry when it is offered.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter

from nextword.candidates.cursor import Cursor
from nextword.candidates.source import Candidate, CandidateSource, Rescorer
from nextword.errors import NextwordError
from nextword.text.characters import fold, tidy
from nextword.text.emoji import EMOJI
from nextword.text.phrases import Phrases, last_words, phrase_words
from nextword.text.shapes import capitalise
from nextword.text.tokenizer import tokenize

MAX_ENTRY_CHARACTERS = 200

_OPENING = re.compile(r"(?<![\w'’])\S|[^\w\s]")
_ENDS_SENTENCE = re.compile(r"[.!?…] +\Z")
_LEAST_LETTERS = 3
"""Fewer say too little, so the entry then competes as any added word does."""
_LEAST_SHARE, _SHARE_PER_CHARACTER, _MOST_SHARE = 0.25, 0.08, 0.9
"""What begun entries get of the probability. A quarter is always among the best three."""


def checked_entry(entry: object) -> str:
    """Return an entry as it is stored, or say why it cannot be one."""
    if not isinstance(entry, str):
        raise NextwordError(f"An entry must be a string, not {type(entry).__name__}.")
    written = entry.strip()
    if len(written) > MAX_ENTRY_CHARACTERS:
        raise NextwordError(
            f"An entry has at most {MAX_ENTRY_CHARACTERS} characters, and {written[:20]!r}... "
            f"has {len(written):,}. Shorten it."
        )
    if len(written.splitlines()) > 1:
        raise NextwordError(f"{written[:40]!r} has several lines. Give each line by itself.")
    written = unicodedata.normalize("NFC", " ".join(written.split()))
    kinds = set(map(unicodedata.category, written))
    if kinds & {"Cc", "Cs"}:
        raise NextwordError(f"{written[:40]!r} has a control character. Type the entry anew.")
    if not any(kind[0] in "LNPS" for kind in kinds):
        raise NextwordError("The entry is empty. Give a word, a phrase or an emoji.")
    return tidy(written) if is_plain_word(written) else written


def is_plain_word(entry: str) -> bool:
    is_one_token = tokenize(entry) == [fold(entry)]
    return is_one_token and entry.lstrip("#")[:1].isalpha() and not re.search(r"[\d.]", entry)


class CompoundEntries:
    def __init__(self, added: Iterable[str] = (), blocked: Iterable[str] = ()) -> None:
        self._written = {fold(entry): entry for entry in added if not is_plain_word(entry)}
        self._sorted = sorted(self._written)
        self._longest = max(map(len, self._written.values()), default=0)
        self._parts = {part for entry in self._written for part in tokenize(entry)}
        self._emoji = [entry for entry in self._written.values() if EMOJI.fullmatch(entry)]
        phrases = (phrase_words(entry.strip(".:!?")) for entry in blocked)
        self._blocked = Phrases.of(phrase for phrase in phrases if len(phrase) > 1)
        self._last_begun: tuple[str, list[tuple[int, str]]] = "", []

    def __bool__(self) -> bool:
        return bool(self._written)

    def has_part(self, folded: str) -> bool:
        return folded in self._parts

    def completes_blocked(self, before: str, word: str) -> bool:
        if not self._blocked.last_words:
            return False
        parts = tuple(phrase_words(word))
        return any(
            self._blocked.can_end_with(part) and self._blocked.end(last_words(before) + parts[:end])
            for end, part in enumerate(parts, 1)
        )

    def ends_added(self, text: str) -> bool:
        return any(fold(text[-length:]) == entry for length, entry in self._begun(text))

    def rests(self, cursor: Cursor) -> dict[str, float]:
        """Return what is left of each entry that fits the cursor, with its share."""
        text, shares = cursor.before + cursor.typed, dict[str, float]()
        for length, entry in self._begun(text):
            begun = text[-length:]
            if length >= len(cursor.typed) and (length >= _LEAST_LETTERS or not begun.isalpha()):
                rest = self._rest(entry, begun[: length - len(cursor.typed)])
                share = min(_LEAST_SHARE + _SHARE_PER_CHARACTER * (length - 1), _MOST_SHARE)
                shares.setdefault(rest, share)
        shares.pop("", None)
        if self._emoji and not shares and _ENDS_SENTENCE.search(text[-8:]):
            shares = dict.fromkeys(self._emoji, _LEAST_SHARE)  # They have no first letter to type.
        # Together they get no more than the best of them would alone.
        scale = max(shares.values(), default=0) / (sum(shares.values()) or 1)
        return {rest: share * scale for rest, share in shares.items()}

    def whole(self, text: str, start: int, offered: str) -> tuple[str, int]:
        """Return a suggestion and its start, with the entry that it completes as it was written."""
        folded = fold(offered)
        for length, entry in self._begun(text):
            opening = len(text) - length
            rest = fold(self._rest(entry, text[opening:start]))
            if opening <= start and rest and f"{folded} ".startswith(f"{rest} "):
                written = self._written[entry]
                if text[opening].isupper() and written.islower() and " " in written:
                    written = capitalise(written)
                sequel = offered.split(" ")[rest.count(" ") + 1 :]
                return " ".join([written, *sequel]), opening
        return self._written.get(folded, offered), start

    def _rest(self, entry: str, begun: str) -> str:
        written, folded = self._written[entry], fold(begun)
        # Folding may change the length, as it does for `İ`.
        ends = range(len(begun) // 2, len(written))
        return next((written[end:] for end in ends if fold(written[:end]) == folded), "")

    def _begun(self, text: str) -> list[tuple[int, str]]:
        """Return the folded entries that the text ends inside of, each after the length typed."""
        recent, (known, found) = text[-self._longest - 1 :], self._last_begun
        if recent != known:
            found = [
                (len(recent) - opening.start(), entry)
                for opening in _OPENING.finditer(recent, max(len(recent) - self._longest, 0))
                for entry in self._starting_with(fold(recent[opening.start() :]))
            ]
            self._last_begun = recent, found
        return found

    def _starting_with(self, prefix: str) -> Iterator[str]:
        at = bisect_left(self._sorted, prefix)
        while prefix and at < len(self._sorted) and self._sorted[at].startswith(prefix):
            yield self._sorted[at]
            at += 1


class EntryRests(Rescorer):
    """P(word) = share(word) + (1 - all shares) * P_below(word)."""

    def __init__(self, below: CandidateSource, entries: Callable[[], CompoundEntries]) -> None:
        super().__init__(below)
        self._entries = entries

    def best(self, cursor: Cursor, count: int) -> list[Candidate]:
        found = self.below.best(cursor, count)  # First, since that reads the dictionary's changes.
        compounds = self._entries()
        if not (compounds and (shares := compounds.rests(cursor))):
            return found
        taken = sum(shares.values())
        if not found:
            shares = {rest: share / taken for rest, share in shares.items()}
        spellings = {fold(rest): rest for rest in shares}
        for word, share in found:
            spelling = spellings.get(fold(word), word)
            shares[spelling] = shares.get(spelling, 0.0) + (1 - taken) * share
        return sorted(shares.items(), key=itemgetter(1), reverse=True)[:count]
