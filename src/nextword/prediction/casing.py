"""Writing a word as the person at the cursor would."""

import re
from collections.abc import Callable

from nextword.candidates.cursor import Cursor
from nextword.model.model import Model
from nextword.text.case import TURKIC, CaseRules
from nextword.text.characters import fold
from nextword.text.search_keys import search_key
from nextword.text.sentences import starts_sentence

_SHOUTED_CHARACTERS = 24
_MIN_SHOUTED_LETTERS = 5
_FEW_CAPITALS = 2
_FINISHED_SENTENCE = re.compile(r"\w.*[^\w\s]", re.DOTALL)
_LOOK_BACK = 24
_JOINERS = "\u200c\u200d"


def casing_at(cursor: Cursor, model: Model) -> Callable[[str], str]:
    """Return the function that takes a word's usual spelling to its spelling here."""
    before, typed, rules = cursor.before, cursor.typed, model.case_rules
    if model.is_for_queries:  # A query is no sentence.
        return lambda word: _as_typed(word, typed, rules)
    if typed.islower():
        if before[-2:-1].isalpha() or not _follows_sentence(before, model):
            return str
        return lambda word: open_sentence(word, rules)
    if "İ" in typed or (not typed and "İ" in before[-_LOOK_BACK:] and _is_shouting(before)):
        rules = TURKIC
    if _is_shouting(before + typed):
        return rules.upper
    if typed:
        return lambda word: _as_typed(word, typed, rules)
    if starts_sentence(before, model.vocabulary.abbreviations):
        return lambda word: open_sentence(word, rules)
    return str


def open_sentence(word: str, rules: CaseRules) -> str:
    return rules.capitalise(word) if word.partition(" ")[0].islower() else word


def _follows_sentence(before: str, model: Model) -> bool:
    """Small letters that open a text or a line may be meant, as in a search or a list."""
    recent = before[-_LOOK_BACK:]
    return (
        starts_sentence(before, model.vocabulary.abbreviations)
        and any(map(str.isspace, recent[-3:]))
        and not recent.rstrip()[-1:].isalnum()
        and _FINISHED_SENTENCE.search(recent) is not None
    )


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


def _as_typed(word: str, typed: str, rules: CaseRules) -> str:
    """Follow the capitals that were typed, unless that would garble the word's own spelling."""
    if word.startswith(typed):
        return word
    if typed.isupper() and _letters(typed) > _FEW_CAPITALS:
        return rules.upper(word)
    if typed == typed.lower():
        return _with_typed_joiners(word, typed)
    if word[1:] != word[1:].lower():  # As `iPhone` and `NASA`.
        return word
    opening = rules.capitalise(word) if typed[0].isupper() else word
    if opening.startswith(typed) and not any(map(str.isdigit, typed)):
        return opening
    if typed.isupper() and len(typed) > 1 and typed.isalnum():
        return rules.upper(word)
    # A capital after a small letter is no slip of the shift key: `GitHub`, but not `THank`.
    is_meant = typed[0].isupper() and typed[1:2].islower() and fold(typed) == fold(word)
    return typed if is_meant and not typed.istitle() else opening


def _with_typed_joiners(word: str, typed: str) -> str:
    """Keep a joiner that was typed, though the model spells the word without it."""
    if typed.isascii() or not any(joiner in typed for joiner in _JOINERS):
        return word
    bare = search_key(typed)
    return typed + word[len(bare) :] if word.startswith(bare) else word
