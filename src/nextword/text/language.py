"""Telling the language of a text."""

import functools
import re
from collections import Counter
from typing import Any

from nextword.text.stopwords import stop_words
from nextword.text.wordlists import LISTED_LANGUAGES

_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?")
_ADDRESS = re.compile(r"(?:[@#]|https?:|www\.)\S+")
_NO_LANGUAGE = "zxx"
_ENOUGH_FOR_A_LINE = 4
_ENOUGH_WORDS = 60
_PIECE_WORDS = 20


def language_of(text: str) -> str:
    """Return the ISO 639 code of the language of a sample, or "" if it cannot be told."""
    words = _words(text)
    # py3langid knows far more languages, but takes most of a second to load.
    return _by_stop_words(words) or _by_vote(words)


def foreign_language(line: str, language: str) -> str:
    """Return the language of a line if it is clearly not `language`, else ""."""
    words = _words(_ADDRESS.sub(" ", line))
    own = sum(map(stop_words(language).__contains__, words))
    if len(words) < _ENOUGH_FOR_A_LINE or own >= max(2, len(words) / 5):
        return ""
    other, probability = identify(" ".join(words))
    return other if probability > 0.8 and other not in (language, _NO_LANGUAGE) else ""


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold().replace("’", "'"))


def _by_stop_words(words: list[str]) -> str:
    counts = Counter(words)
    found = {language: stop_words(language) & counts.keys() for language in LISTED_LANGUAGES}
    hits = Counter({language: sum(counts[w] for w in found[language]) for language in found})
    (best, most), (_, second) = hits.most_common(2)
    # Related languages share a few function words, but neither so many nor so often.
    varied = len(found[best]) >= min(3 + len(words) // 15, 40)
    return best if varied and most >= 0.2 * len(words) and most >= 2.5 * second else ""


def _by_vote(words: list[str]) -> str:
    if len(set(words)) < _ENOUGH_WORDS:
        return ""
    starts = range(0, len(words) - _PIECE_WORDS + 1, _PIECE_WORDS)
    guesses = [identify(" ".join(words[start : start + _PIECE_WORDS])) for start in starts]
    votes = Counter(language if confidence > 0.5 else "" for language, confidence in guesses)
    best, count = votes.most_common(1)[0]
    return best if count > 0.6 * len(guesses) and best != _NO_LANGUAGE else ""


def identify(text: str) -> tuple[str, float]:
    """Return py3langid's language for a text, and its probability."""
    language, probability = _identifier().classify(text)
    return language, float(probability)


def unload_identifier() -> None:
    """Free the 75 MB that py3langid's model takes, until it is next needed."""
    _identifier.cache_clear()


@functools.cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
