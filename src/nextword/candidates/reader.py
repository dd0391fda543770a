"""Reading a cursor with what a model knows: wrapped lines, abbreviations and loose spellings."""

import functools
import re

import numpy as np

from nextword.candidates.cursor import WINDOW, Cursor, read_cursor
from nextword.model.mass import token_chances
from nextword.model.model import Model
from nextword.model.tables import MAX_ORDER
from nextword.model.trie import match_history
from nextword.text.characters import fold
from nextword.text.search_keys import LOOSE_LETTERS, search_key
from nextword.text.sentences import ABBREVIATIONS, PICTURES
from nextword.text.strings import Ids
from nextword.text.tokenizer import END, INNER_MARKS, MARKERS, START, UNKNOWN, tokenize

_REACH = 100
"""So many characters before the cursor are looked at again."""
_CONTEXT = 40
"""About the length of an n-gram."""

_LINE_BREAK = re.compile(r"(?<=[\w,])[ \t]*\r?\n(?=[ \t]*(?:\Z|[^\W\d_]))")
# The highest chance of a sentence's end at which a break is still taken for wrapping.
_STOP_AFTER_SHORT_LINE, _STOP_AFTER_FULL_LINE = 0.04, 0.5
_FULL_LINE, _FEWEST_WORDS = 55, 3

_SHORT = r"[^\W\d_]{1,2}"
_BEGUN_WORD = re.compile(
    rf"(?<![\w.'’#@/])(?:[^\W\d_I]\.|(?:{_SHORT}\.)+{_SHORT}|\w+[{INNER_MARKS}])\Z"
)
_LONGEST_BEGINNING = 20
_SURE = 0.5
_INNER_DOT = re.compile(r"\.[^\W\d_]")
_MARKS = f".{INNER_MARKS}"
_PIECES = re.compile(f"[{_MARKS}]|[^{_MARKS}]+")
_PICTURE = f"[{PICTURES}]+"


class Reader:
    def __init__(self, model: Model) -> None:
        self._model, self._vocabulary = model, model.vocabulary

    @functools.cached_property
    def _stops(self) -> Ids:
        return np.array([END, *map(self._vocabulary.find, ".!?")], np.uint32)

    def read(self, text: str) -> Cursor:
        recent = text[-_REACH:]
        if "\n" in recent:
            text = self._unwrapped(text[-WINDOW - 1 :])
        cursor = read_cursor(text, self._vocabulary.index, self._model.cleaner)
        if "." in recent[-3:] or recent[-1:] in INNER_MARKS:
            cursor = self._with_begun_word(cursor)
        if _may_be_known_otherwise(cursor, recent[-_CONTEXT:]):
            cursor = self._with_known_history(self._with_known_beginning(cursor))
        return self._past_abbreviation(cursor) if cursor.before.endswith(". ") else cursor

    def _unwrapped(self, text: str) -> str:
        """Put spaces in place of the recent line breaks that stand inside a sentence."""
        for match in _LINE_BREAK.finditer(text, max(len(text) - _REACH, 0)):
            start, stop = match.span()
            if self._runs_on(text[:start], match.string[:start].rpartition("\n")[2]):
                text = text[:start] + " " * (stop - start) + text[stop:]
        return text

    def _runs_on(self, text: str, line: str) -> bool:
        """Tell whether a sentence goes on after a text, of which `line` is the last as written."""
        is_full = len(line) >= _FULL_LINE
        if line.endswith(",") or len(text.rpartition("\n")[2].split()) < _FEWEST_WORDS:
            return is_full  # Or else it is a greeting, a heading or an item of a list.
        history = self._finished(text).history
        most = _STOP_AFTER_FULL_LINE if is_full else _STOP_AFTER_SHORT_LINE
        return bool(token_chances(self._model.trie, history, self._stops).sum() < most)

    def _with_begun_word(self, cursor: Cursor) -> Cursor:
        """Take `p.`, `Ph.D` or `col·` for a begun word if the model has words that begin so."""
        text = cursor.before + cursor.typed
        match = _BEGUN_WORD.search(text, max(len(text) - _LONGEST_BEGINNING, 0))
        if match is None or match[0] == cursor.typed:
            return cursor
        first, end = self._vocabulary.span(fold(match[0]))
        if first < end or (len(match[0]) == 2 and self._expects_letter(cursor)):
            return self._cut(text, match.start(), first, end)
        return cursor

    def _past_abbreviation(self, cursor: Cursor) -> Cursor:
        """Leave out the dot of a listed abbreviation that the model never saw with one."""
        word = fold(cursor.before[-_LONGEST_BEGINNING:-2].rpartition(" ")[2])
        if word not in ABBREVIATIONS or cursor.history[-1] != self._stops[1]:
            return cursor
        matches = match_history(self._model.trie, cursor.history)
        is_seen = (matches["first"] < matches["stop"])[2:].any()
        return cursor if is_seen else cursor._replace(history=cursor.history[:-1])

    def _expects_letter(self, cursor: Cursor) -> bool:
        """Tell whether a model that knows `p.m.` in pieces is in the middle of such a word."""
        return self._vocabulary.splits_at_dots and bool(sure_letter(self._model, cursor.history))

    def _with_known_beginning(self, cursor: Cursor) -> Cursor:
        """If no word begins as typed, try the search key, and then the last piece alone."""
        typed, vocabulary = cursor.typed, self._vocabulary
        if not typed or cursor.first_id < cursor.end_id:
            return cursor
        if (key := search_key(typed)) and key != fold(typed):
            first, end = vocabulary.span(key)
            return cursor._replace(first_id=first, end_id=end)
        *head, last = _PIECES.findall(typed)
        if not (head and vocabulary.splits_at_dots) or tokenize(typed) != [fold(typed)]:
            return cursor
        text = cursor.before + typed
        if last in _MARKS:
            return self._finished(text)._replace(before=text)
        return self._cut(text, len(text) - len(last), *vocabulary.span(fold(last)))

    def _cut(self, text: str, start: int, first_id: int, end_id: int) -> Cursor:
        history = self._finished(text[:start]).history
        return Cursor(text[:start], text[start:], history, first_id, end_id)

    def _finished(self, text: str) -> Cursor:
        return read_cursor(text + " ", self._vocabulary.index, self._model.cleaner)

    def _with_known_history(self, cursor: Cursor) -> Cursor:
        """Read an unknown word as a word with the same key, or else piece by piece."""
        ids = cursor.history.tolist()
        if UNKNOWN not in ids[1:]:
            return cursor
        line, cleaner = cursor.before.rpartition("\n")[2], self._model.cleaner
        tokens = tokenize(cleaner.clean_text(line + " ") if cleaner else line)
        # Going backwards, a token that becomes several leaves the earlier ones in place.
        for place, token in zip(range(len(ids) - 1, 0, -1), reversed(tokens), strict=False):
            if ids[place] == START:
                break
            if ids[place] == UNKNOWN and token not in MARKERS:
                ids[place : place + 1] = self._known_as(token)
        return cursor._replace(history=np.array(ids, np.uint32))

    def _known_as(self, token: str) -> list[int]:
        if re.fullmatch(_PICTURE, token):  # As an unknown word, it would be taken for a name.
            return []
        vocabulary = self._vocabulary
        word = vocabulary.find_loosely(token)
        if word != UNKNOWN or not vocabulary.splits_at_dots:
            return [word]
        return [vocabulary.find(piece) for piece in _PIECES.findall(token)]


def sure_letter(model: Model, history: Ids) -> int:
    """Return the single letter that probably comes next, or `UNKNOWN`."""
    letters = model.vocabulary.single_letters
    chances = token_chances(model.trie, history, letters)
    return int(letters[chances.argmax()]) if chances.sum() > _SURE else UNKNOWN


def _may_be_known_otherwise(cursor: Cursor, recent: str) -> bool:
    if recent.isascii() and not _INNER_DOT.search(recent):
        return False
    is_unknown = cursor.first_id >= cursor.end_id or UNKNOWN in cursor.history[-MAX_ORDER:].tolist()
    return is_unknown and bool(_worth_a_look().search(recent) or _INNER_DOT.search(recent))


@functools.cache
def _worth_a_look() -> re.Pattern[str]:
    """Return the characters that an unknown token may owe its being unknown to."""
    return re.compile(f"[{LOOSE_LETTERS}{INNER_MARKS}{PICTURES}]")
