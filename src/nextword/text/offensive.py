"""Slurs, obscenities, threats and self-harm, which a keyboard should not volunteer."""

import functools
from collections.abc import Iterable, Sequence

from nextword.text.phrases import BOUNDARY, Phrases, parse_patterns, phrase_words
from nextword.text.strings import Strings
from nextword.text.wordlists import sections, spell_out
from nextword.text.wordpatterns import Flags, WordPatterns

FILTERED_LANGUAGES = ("en", "de", "fi", "ru", "fr", "es", "it", "pt")
_UNKNOWN_LANGUAGE = ""


def has_offensive_list(language: str) -> bool:
    """Tell whether a language has its own list. Any other is filtered only by the others' lists."""
    return language in FILTERED_LANGUAGES


def bare_word(folded: str) -> str:
    return folded.removeprefix("#").removesuffix("'s")


def is_offensive(folded: str, language: str) -> bool:
    """Tell whether a word is a slur or an obscenity, in any spelling or compound."""
    return _word_patterns(language).match(folded.casefold())


def are_offensive(folded: Strings, language: str) -> Flags:
    """Return `is_offensive` for each word of a vocabulary."""
    return _word_patterns(language).match_each(folded.convert(str.casefold))


def has_offensive_phrase(folded: Sequence[str], language: str) -> bool:
    """Tell whether a run of these tokens is self-harm, a threat or an obscenity."""
    # An n-gram may be cut from anywhere, so its first word is not taken to open a sentence.
    words = phrase_words(" ".join(BOUNDARY if token == "<s>" else token for token in folded))
    offensive, harmless = offensive_phrases(language), harmless_phrases(language)
    openings = (words[: last + 1] for last in range(len(words)))
    return any(offensive.end(opening) and not harmless.end(opening) for opening in openings)


@functools.cache
def offensive_phrases(language: str) -> Phrases:
    return _phrases(language, "offensive")


@functools.cache
def harmless_phrases(language: str) -> Phrases:
    """Return the names and idioms that excuse their last word, or an offensive phrase."""
    return _phrases(language, "harmless")


def _phrases(language: str, heading: str) -> Phrases:
    languages = FILTERED_LANGUAGES if language == _UNKNOWN_LANGUAGE else ("en", language)
    lists = [sections(f"offensive.{x}.phrases") for x in FILTERED_LANGUAGES if x in languages]
    return Phrases(p for own in lists for p in parse_patterns([*own[""], *own.get(heading, [])]))


@functools.cache
def _word_patterns(language: str) -> WordPatterns:
    # Writers of every language swear in English too.
    languages = {"en", language} if has_offensive_list(language) else FILTERED_LANGUAGES
    patterns = _listed(languages, "offensive")
    if has_offensive_list(language):
        patterns += _listed([language], "ordinary in another language")
        patterns += _listed([language], "common in another language")
    elif language == _UNKNOWN_LANGUAGE:
        patterns += _listed(languages, "ordinary in another language")
    else:
        # A foreign stem turns up inside ordinary words, as German `neger` does in Dutch `negeren`.
        patterns = [pattern.strip("*") for pattern in patterns] + _listed(["en"], "offensive")
    return WordPatterns(patterns, _listed(languages, "harmless"))


def _listed(languages: Iterable[str], heading: str) -> list[str]:
    lines = (line for x in languages for line in sections(f"offensive.{x}").get(heading, []))
    return list(spell_out(lines))
