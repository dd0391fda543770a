"""Profanity and slurs, which a keyboard should not volunteer."""

import functools

from nextword.text.wordlists import LISTED_LANGUAGES, word_list


@functools.cache
def offensive_words(language: str) -> frozenset[str]:
    """Return case-folded words. A language without a list gets those that are harmless in none."""
    languages = [language] if language in LISTED_LANGUAGES else LISTED_LANGUAGES
    words = word_list("offensive.all").union(*(word_list(f"offensive.{x}") for x in languages))
    return words if language in LISTED_LANGUAGES else words - word_list("offensive.homographs")
