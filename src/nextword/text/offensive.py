"""Profanity and slurs, which a keyboard should not volunteer."""

import functools
import re
from collections.abc import Sequence
from operator import itemgetter

from nextword.text.phrases import Phrases, last_words, parse_patterns
from nextword.text.wordlists import LISTED_LANGUAGES, sections, word_list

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


def has_offensive_list(language: str) -> bool:
    return language in LISTED_LANGUAGES


@functools.cache
def offensive_phrases(language: str) -> Phrases:
    return Phrases(parse_patterns(sections("offensive.en.phrases")["offensive"]))


def has_offensive_phrase(folded: Sequence[str], language: str) -> bool:
    """Tell whether a run of these words is self-harm, a threat or an obscenity."""
    phrases = offensive_phrases(language)
    return any(phrases.end(last_words(" ".join(folded[: n + 1]))) for n in range(len(folded)))
