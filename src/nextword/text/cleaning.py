"""The cleaning options, and the one rewriting of text that training and typing share."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from nextword.errors import NextwordError
from nextword.kernels import kernel
from nextword.options.text import CleaningOptions
from nextword.text.case import rules_for
from nextword.text.characters import Bytes, fold
from nextword.text.offensive import is_offensive
from nextword.text.sentences import split_sentences
from nextword.text.shapes import capitalise
from nextword.text.stopwords import as_typed, stop_words
from nextword.text.strings import Ids, Positions, Strings, number_spans
from nextword.text.tokenizer import (
    EMAIL,
    END,
    GAP,
    HANDLE,
    INSIDE_SENTENCE,
    LOST_STOP,
    MARKERS,
    NUMBER,
    PUNCTUATION,
    UNKNOWN,
    URL,
    WORD,
    token_spans,
    tokenize,
)

_AND = {"de": "und", "fi": "ja", "ru": "и"}
_GAPS = re.compile(f"{GAP}(?:[ \t]*{GAP})*")
_SPACES = re.compile("[\0-\t\v- \x85\u2028\u2029]+")


@dataclass(frozen=True, kw_only=True)
class Cleaning(CleaningOptions):
    def __post_init__(self) -> None:
        if not isinstance(self.min_word_length, int) or self.min_word_length < 1:
            raise NextwordError(f"--min-word-length must be 1 or more, not {self.min_word_length}.")
        if self.stop_words is not None:
            object.__setattr__(self, "stop_words", as_typed(self.stop_words))
            object.__setattr__(self, "drop_stop_words", True)

    @property
    def rewrites(self) -> bool:
        """Whether it does more than leave out whole lines."""
        return bool(self.chosen().keys() - {"drop_duplicates", "drop_foreign"})


@dataclass(frozen=True)
class Cleaner:
    """A removed word leaves a `GAP`, so that its neighbours never meet in an n-gram."""

    cleaning: Cleaning
    language: str
    dictionary: frozenset[str] | None = None
    """Folded words. A model needs none: a word outside it is unknown there anyway."""
    corrections: Mapping[str, str] = field(default_factory=dict)
    """From folded misspellings to words as they are written."""
    own_stop_words: frozenset[str] | None = None
    """Case-folded. They stand in place of the language's."""
    abbreviations: frozenset[str] = frozenset()

    @property
    def stop_words(self) -> frozenset[str]:
        return stop_words(self.language) if self.own_stop_words is None else self.own_stop_words

    def clean_text(self, text: str) -> str:
        return self.clean(text.encode(errors="replace")).decode()

    def clean(self, block: bytes) -> bytes:
        if self.cleaning.split_sentences:
            block = split_sentences(block.decode(), self.abbreviations).encode()
        return replace_tokens(block, self._replacement)

    def _replacement(self, form: str, kind: int) -> str:
        cleaning = self.cleaning
        if kind == WORD:
            folded = fold(form)
            correction = self.corrections.get(folded, "")
            if self._drops(fold(correction) if correction else folded):
                return GAP
            return capitalise(correction) if form[0].isupper() else correction
        if form == "&" and cleaning.ampersand_as_and:
            word = _AND.get(self.language, "and")
            return GAP if self._drops(word) else f" {word} "
        if kind == PUNCTUATION and cleaning.drop_punctuation:
            return " " if ord(form[0]) in INSIDE_SENTENCE else LOST_STOP
        if kind == NUMBER and cleaning.drop_numbers:
            return GAP
        return GAP if kind in (URL, EMAIL, HANDLE) and cleaning.drop_urls else ""

    def _drops(self, folded: str) -> bool:
        cleaning = self.cleaning
        return (
            len(folded) < cleaning.min_word_length
            or (self.dictionary is not None and folded not in self.dictionary)
            or (cleaning.drop_stop_words and folded.casefold() in self.stop_words)
            or (cleaning.drop_profanity and is_offensive(folded, self.language))
        )


def replace_tokens(block: bytes, replacement: Callable[[str, int], str]) -> bytes:
    """Ask once about each distinct token, with its kind. An empty answer leaves it as it is."""
    text = np.frombuffer(block, np.uint8)
    kinds, starts, stops = token_spans(text).T.copy()
    # A mark goes with the space after it, and with what the tokenizer cuts off `!!!!!`.
    ends = np.where(kinds == PUNCTUATION, np.append(starts[1:], len(text)), stops)
    in_line = text[starts] != ord("\n")
    kinds, starts, stops, ends = (column[in_line] for column in (kinds, starts, stops, ends))
    forms, ids = number_spans(text.copy(), starts, stops)
    kind_of_form = np.empty(forms.size, np.int64)
    kind_of_form[ids] = kinds
    replacements = Strings.of(map(replacement, forms.tolist(), kind_of_form.tolist()))
    return _replace(text, starts, ends, ids, replacements).tobytes()


def as_plain_text(block: bytes, gap: str, *, tokens: bool = False, language: str = "") -> bytes:
    """Return cleaned lines for other programs: `gap` for gaps, single spaces, no empty lines."""
    text = block.decode()
    if tokens:
        small = rules_for(language).lower(text)
        written = {MARKERS[END]: "\n", MARKERS[UNKNOWN]: GAP}
        text = " ".join(written.get(token, token) for token in tokenize(small))
    text = _SPACES.sub(" ", _GAPS.sub(lambda _: f" {gap} ", text.replace(LOST_STOP, " ")))
    return "".join(f"{line}\n" for line in map(str.strip, text.split("\n")) if line).encode()


@kernel
def _replace(
    text: Bytes, starts: Positions, stops: Positions, ids: Ids, replacements: Strings
) -> Bytes:
    offsets = replacements.offsets
    room = len(text)
    for form in ids:
        room += offsets[form + 1] - offsets[form] - 1
    result = np.empty(room, np.uint8)
    read = written = 0
    for token, form in enumerate(ids):
        if offsets[form + 1] - offsets[form] > 1:
            for at in range(read, starts[token]):
                result[written] = text[at]
                written += 1
            for at in range(offsets[form], offsets[form + 1] - 1):
                result[written] = replacements.text[at]
                written += 1
            read = stops[token]
    for at in range(read, len(text)):
        result[written] = text[at]
        written += 1
    return result[:written]
