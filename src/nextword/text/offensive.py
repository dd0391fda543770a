"""Profanity and slurs, which a keyboard should not volunteer."""

import functools
import re
from operator import itemgetter

from nextword.text.wordlists import LISTED_LANGUAGES, word_list

# No list can hold every compound and hashtag, and no harmless word contains one of these.
OFFENSIVE_PARTS = ("fuck", "bitch", "nigga", "asshole", "faggot")
_HARMLESS_STARTS = ("niggard",)
_STRETCHED = re.compile(r"(.)\1\1+")
_ONCE, _TWICE = itemgetter(1), lambda run: run[0][:2]


@functools.cache
def offensive_words(language: str) -> frozenset[str]:
    """Return case-folded words. A language without a list gets those that are harmless in none."""
    languages = [language] if language in LISTED_LANGUAGES else LISTED_LANGUAGES
    words = word_list("offensive.all").union(*(word_list(f"offensive.{x}") for x in languages))
    return words if language in LISTED_LANGUAGES else words - word_list("offensive.homographs")


def bare_word(folded: str) -> str:
    return folded.removeprefix("#").removesuffix("'s")


def is_offensive(folded: str, language: str) -> bool:
    """Tell whether a word is listed, also as a hashtag, a possessive or with stretched letters."""
    bare = bare_word(folded)
    forms = {folded, bare}
    if _STRETCHED.search(bare):
        forms |= {_STRETCHED.sub(_ONCE, bare), _STRETCHED.sub(_TWICE, bare)}
    return not forms.isdisjoint(offensive_words(language)) or (
        any(part in bare for part in OFFENSIVE_PARTS) and not bare.startswith(_HARMLESS_STARTS)
    )
