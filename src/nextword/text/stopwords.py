"""Function words: articles, pronouns, prepositions, conjunctions and auxiliary verbs."""

import os
from collections.abc import Collection
from typing import Any

from nextword.errors import NextwordError
from nextword.text.wordlists import LISTED_LANGUAGES, word_list

ADDED = "+"
"""Opens a list of the user's that goes beside the built-in one, and not in its place."""


def stop_words(language: str) -> frozenset[str]:
    """Return case-folded words, or none for a language without a list."""
    return word_list(f"stop.{language}") if language in LISTED_LANGUAGES else frozenset()


def as_typed(listed: object) -> str:
    """Return a path or a collection of stop words as it would be typed after `--stop-words`."""
    if isinstance(listed, str):
        return listed
    if isinstance(listed, os.PathLike):
        name = os.fspath(listed)
        return f"./{name}" if name.startswith(ADDED) or "," in name else name
    words: list[Any] = list(listed) if isinstance(listed, Collection) else [listed]
    for word in words:
        if not isinstance(word, str):
            raise NextwordError(f"stop_words takes a file or words, not {type(word).__name__}.")
    # The last comma tells even one word from the name of a file.
    return ADDED * (ADDED in words) + ",".join(sorted({*words} - {ADDED})) + ","
