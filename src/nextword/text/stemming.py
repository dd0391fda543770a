"""Snowball's stemmers, for the report and for `nextword clean --stem`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import Stemmer

from nextword.errors import NextwordError
from nextword.text.characters import fold
from nextword.text.cleaning import replace_tokens
from nextword.text.language_names import language_name
from nextword.text.tokenizer import WORD

_SNOWBALL_CODES = {"nb": "no", "nn": "no"}


def stemmer_for(language: str) -> Any | None:
    """Return a stemmer of words in small letters, if Snowball knows the language."""
    try:
        return Stemmer.Stemmer(_SNOWBALL_CODES.get(language, language), maxCacheSize=0)
    except KeyError:
        return None


def text_stemmer(language: str) -> Callable[[bytes], bytes]:
    """Return a function that replaces each word of some lines by its stem, in small letters."""
    if not language:
        raise NextwordError("--stem needs one language, and cannot tell it. Give --lang.")
    if (stemmer := stemmer_for(language)) is None:
        raise NextwordError(
            f"--stem has no stemmer for {language_name(language)}. Leave it out, or check --lang."
        )

    def stem(form: str, kind: int) -> str:
        if kind != WORD:
            return ""
        # Hashtags and abbreviations such as `U.S` have no endings.
        return fold(form) if form[0] == "#" or "." in form else stemmer.stemWord(fold(form))

    return partial(replace_tokens, replacement=stem)
