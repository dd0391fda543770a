"""What the user has added and blocked, as the filter asks about it."""

from nextword.personal.mixing import PersonalWords
from nextword.personal.replacements import Replacements
from nextword.text.characters import fold
from nextword.text.phrases import phrase_words


class Choices:
    def __init__(self, words: PersonalWords, replacements: Replacements | None) -> None:
        self._words = words
        self._expansions = set(map(fold, replacements.expansions.values() if replacements else ()))

    def blocks(self, before: str, word: str) -> bool:
        """Tell whether a suggestion is blocked, holds a blocked word or ends a blocked phrase."""
        words = self._words
        if not words.has_blocks:
            return False
        parts = () if word.isalpha() else phrase_words(word)
        is_blocked = words.is_blocked(fold(word)) or any(map(words.is_blocked, parts))
        return is_blocked or words.compounds.completes_blocked(before, word)

    def adds(self, before: str, word: str) -> bool:
        folded, words = fold(word), self._words
        is_listed = folded in self._expansions or words.is_added(folded)
        return is_listed or words.compounds.ends_added(before + word)
