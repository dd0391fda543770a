"""Writing a word as the person at the cursor would."""

from collections.abc import Callable

from nextword.candidates.cursor import Cursor
from nextword.text.sentences import starts_sentence
from nextword.text.shapes import capitalise

_SHOUTED_CHARACTERS = 24
_MIN_SHOUTED_LETTERS = 5


def casing_at(cursor: Cursor) -> Callable[[str], str]:
    """Return the function that takes a word's usual spelling to its spelling here."""
    typed = cursor.typed
    if typed.islower():
        return str
    if (typed.isupper() and _letters(typed) > 1) or _is_shouting(cursor.before + typed):
        return str.upper
    if typed:
        return lambda word: _as_typed(word, typed)
    return open_sentence if starts_sentence(cursor.before) else str


def _is_shouting(text: str) -> bool:
    recent = text[-_SHOUTED_CHARACTERS:]
    if not recent[-4:].isupper():
        return False
    # One word in capitals may be an acronym.
    words = recent.split()[-3:]
    return (
        len(words) > 1
        and (shouted := "".join(words)).isupper()
        and (_letters(shouted) >= _MIN_SHOUTED_LETTERS)
    )


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))


def _as_typed(word: str, typed: str) -> str:
    """Keep the capitals that were typed."""
    if len(typed) > 1 and word[: len(typed)].lower() == typed.lower():
        ending = word[len(typed) :]
        return typed + (ending.lower() if word.isupper() else ending)
    return capitalise(word) if typed[0].isupper() else word


def open_sentence(word: str) -> str:
    return capitalise(word) if word.islower() else word
