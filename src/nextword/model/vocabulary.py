"""A model's words: their ids, the ids that share a prefix, and how each is written."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.kernels import inner_kernel, kernel
from nextword.model.file import ModelFile
from nextword.model.key_index import KeyIndex, loosely_spelled
from nextword.text.characters import Bytes, encode, fold
from nextword.text.search_keys import search_key
from nextword.text.shapes import CAPITALISED, CAPITALS, NO_SHAPE, SMALL, shapes_of
from nextword.text.strings import Ids, Positions, Strings
from nextword.text.tokenizer import MARKERS, UNKNOWN

_FIRST_WORD = len(MARKERS)
_REGULAR: dict[int, Callable[[str], str]] = {
    SMALL: str,
    CAPITALISED: lambda words: words.title().replace("'S", "'s"),
    CAPITALS: str.upper,
}
_ABBREVIATIONS = "vocabulary.abbreviations"
_NO_IDS = np.empty(0, np.uint32)
_FNV_BASIS, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)


class WordIndex(NamedTuple):
    """What kernels need to turn folded text into ids."""

    text: Bytes
    offsets: Positions
    slots: Ids
    """A hash table of ids, with `UNKNOWN` in the empty slots."""


class CaseExceptions(NamedTuple):
    pairs: NDArray[np.uint64]
    """Sorted: the previous word's id in the high half, and the word's in the low half."""
    shapes: Bytes


class Vocabulary:
    """The markers come first, then the folded words in the order of their UTF-8 bytes."""

    def __init__(self, file: ModelFile) -> None:
        with file.reading():
            self.words = Strings.from_lines(file.array("vocabulary.words", np.uint8))
            self.shapes = file.array("vocabulary.shapes", np.uint8)
            self._irregular = Strings.from_lines(file.array("vocabulary.irregular", np.uint8))
            self._irregular_ids = np.flatnonzero(self.shapes == NO_SHAPE)
            pairs = file.array("vocabulary.exceptions", np.uint64).ravel()
            shapes = file.array("vocabulary.exception_shapes", np.uint8).ravel()
            self.exceptions = CaseExceptions(pairs, shapes)
            for strings in (self.words, self._irregular):
                str(strings.text.data, "utf-8")
            sizes = (self.shapes.shape, len(self._irregular_ids), len(pairs))
            expected = ((self.words.size,), self._irregular.size, len(shapes))
            if sizes != expected or self.words.size < _FIRST_WORD or self.shapes.max() > CAPITALS:
                raise ValueError("vocabulary")
            learned = file.array(_ABBREVIATIONS, np.uint32) if _ABBREVIATIONS in file else _NO_IDS
            self.abbreviations = frozenset(map(self.words.at, learned.ravel().tolist()))
            """The folded words after which a dot ends no sentence."""
        self.is_case_folded = file.version == 1
        self._base_splits_at_dots = bool(file.settings.get("splits_at_dots"))
        slots = np.zeros(1 << (self.words.size * 3 // 2).bit_length(), np.uint32)
        self.index = WordIndex(*self.words, slots)
        _fill_slots(self.index)

    def __len__(self) -> int:
        return self.words.size

    def ids(self, folded: Strings) -> Ids:
        """Return the id of each folded word, or `UNKNOWN`."""
        ids = _find_all(self.index, folded)
        if self.is_case_folded and not ids.all():
            for place in np.flatnonzero(ids == UNKNOWN).tolist():
                word = folded.text[folded.offsets[place] : folded.offsets[place + 1] - 1]
                ids[place] = self._renamed.get(word.tobytes(), UNKNOWN)
        return ids

    def find(self, folded: str) -> int:
        """Return `ids` for one word."""
        word = encode(folded)
        return _find_one(self.index, word) or self._renamed.get(word, UNKNOWN)

    def find_loosely(self, word: str) -> int:
        """Return a word with the same search key, or `UNKNOWN`."""
        key = search_key(word)
        return (
            self.find(word) or self.find(key) or next(iter(self.keys.find(key).tolist()), UNKNOWN)
        )

    def span(self, prefix: str) -> tuple[int, int]:
        """Return the range of the ids of the words that begin with a folded prefix."""
        return _span(self.index, encode(prefix))

    @functools.cached_property
    def keys(self) -> KeyIndex:
        return KeyIndex(self.words)

    @functools.cached_property
    def splits_at_dots(self) -> bool:
        """Whether the model, or its base, may know words like `p.m.` only in pieces."""
        text, offsets = self.words
        dotted = np.flatnonzero(text[offsets[1:] - 2] == ord("."))
        return self._base_splits_at_dots or bool((text[offsets[dotted]] == ord(".")).all())

    @functools.cached_property
    def single_letters(self) -> Ids:
        short = np.flatnonzero(np.diff(self.words.offsets) <= len("я\n".encode())).astype(np.uint32)
        words = self.words.take(short).tolist()
        return short[np.array([len(word) == 1 and word.isalpha() for word in words], np.bool_)]

    @property
    def tokens(self) -> Strings:
        """The words as `tokenize` gives them, whatever the file's version."""
        if not self._renamed:
            return self.words
        words = self.words.tolist()
        for folded, word in self._renamed.items():
            words[word] = folded.decode()
        return Strings.of(words)

    @functools.cached_property
    def _renamed(self) -> dict[bytes, int]:
        """Version 1 filed `Straße` under `strasse`. Return the ids of such words by their folds."""
        if not self.is_case_folded:
            return {}
        places = loosely_spelled(self._irregular)
        ids = np.union1d(self._irregular_ids[places], loosely_spelled(self.words)).tolist()
        folds = ((encode(fold(self.spelling(word))), word) for word in ids)
        return {folded: word for folded, word in folds if not _find_one(self.index, folded)}

    def spelled_sample(self, count: int) -> list[str]:
        """Return the spellings of about `count` words, from all over the alphabet."""
        return [*map(self.spelling, range(_FIRST_WORD, len(self), len(self) // count + 1))]

    def spelling(self, word: int) -> str:
        """Return a word as it is usually written inside a sentence."""
        if self.shapes[word] == NO_SHAPE:
            return self._irregular.at(int(self._irregular_ids.searchsorted(word)))
        return _REGULAR[self.shapes[word]](self.words.at(word))


def pack_vocabulary(
    words: Strings, spellings: Strings, exceptions: Ids, abbreviations: Ids = _NO_IDS
) -> dict[str, NDArray[Any]]:
    """Return a vocabulary's arrays. `exceptions` are sorted rows of previous id, id and shape.

    Most spellings are stored as a shape; those like `iPhone` and `İzmir` are written out.
    """
    shapes = shapes_of(spellings)
    irregular = np.zeros(words.size, np.bool_)
    for shape, write in _REGULAR.items():
        ids = np.flatnonzero(shapes == shape)
        irregular[ids] = _differ(words.take(ids).convert(write), spellings.take(ids))
    shapes[irregular] = NO_SHAPE
    previous, word, exception_shapes = exceptions.T.astype(np.uint64)
    return {
        "vocabulary.words": words.text,
        "vocabulary.shapes": shapes,
        "vocabulary.irregular": spellings.take(np.flatnonzero(irregular)).text,
        "vocabulary.exceptions": previous << np.uint64(32) | word,
        "vocabulary.exception_shapes": exception_shapes.astype(np.uint8),
        _ABBREVIATIONS: abbreviations,
    }


@inner_kernel
def find_word(index: WordIndex, text: Bytes, start: int, stop: int) -> int:
    """Return the id of the folded word `text[start:stop]`, or `UNKNOWN`."""
    return index.slots[_slot(index, text, start, stop)]


@inner_kernel
def prefix_range(index: WordIndex, text: Bytes, start: int, stop: int) -> tuple[int, int]:
    """Return the range of the ids of the words that begin with `text[start:stop]`."""
    first = _first_from(index, text, start, stop, _FIRST_WORD, 0)
    return first, _first_from(index, text, start, stop, first, 1)


@inner_kernel
def shape_after(exceptions: CaseExceptions, previous: int, word: int) -> int:
    """Return the shape that `word` takes after `previous`, or `NO_SHAPE` for its usual one."""
    pair = np.uint64(previous) << np.uint64(32) | np.uint64(word)
    low, high = 0, len(exceptions.pairs)
    while low < high:
        middle = (low + high) >> 1
        if exceptions.pairs[middle] == pair:
            return exceptions.shapes[middle]
        low, high = (middle + 1, high) if exceptions.pairs[middle] < pair else (low, middle)
    return NO_SHAPE


@inner_kernel
def _first_from(index: WordIndex, text: Bytes, start: int, stop: int, low: int, least: int) -> int:
    high = len(index.offsets) - 1
    while low < high:
        middle = (low + high) >> 1
        if _compare(index, middle, text, start, stop) < least:
            low = middle + 1
        else:
            high = middle
    return low


@inner_kernel
def _compare(index: WordIndex, word: int, text: Bytes, start: int, stop: int) -> int:
    """Return 0 if a word begins with `text[start:stop]`, -1 if it sorts before, 1 if after."""
    at, end = index.offsets[word], index.offsets[word + 1] - 1
    for position in range(start, stop):
        own, other = index.text[np.uint64(at)], text[np.uint64(position)]
        if at == end or own != other:
            return -1 if at == end or own < other else 1
        at += 1
    return 0


@inner_kernel
def _slot(index: WordIndex, text: Bytes, start: int, stop: int) -> np.uint64:
    code = _FNV_BASIS
    for position in range(start, stop):
        code = (code ^ text[np.uint64(position)]) * _FNV_PRIME
    mask = np.uint64(len(index.slots) - 1)
    slot = (code ^ code >> np.uint64(32)) & mask
    while index.slots[slot] != UNKNOWN:
        word = int(index.slots[slot])
        length = index.offsets[word + 1] - index.offsets[word] - 1
        if length == stop - start and _compare(index, word, text, start, stop) == 0:
            break
        slot = slot + np.uint64(1) & mask
    return slot


@kernel
def _fill_slots(index: WordIndex) -> None:
    text, offsets, slots = index
    for word in range(1, len(offsets) - 1):
        slots[_slot(index, text, offsets[word], offsets[word + 1] - 1)] = word


@kernel
def _find_all(index: WordIndex, words: Strings) -> Ids:
    ids = np.empty(len(words.offsets) - 1, np.uint32)
    for word in range(len(ids)):
        ids[word] = find_word(index, words.text, words.offsets[word], words.offsets[word + 1] - 1)
    return ids


@kernel
def _find_one(index: WordIndex, word: bytes) -> int:
    return find_word(index, np.frombuffer(word, np.uint8), 0, len(word))


@kernel
def _span(index: WordIndex, prefix: bytes) -> tuple[int, int]:
    return prefix_range(index, np.frombuffer(prefix, np.uint8), 0, len(prefix))


@kernel
def _differ(first: Strings, second: Strings) -> NDArray[np.bool_]:
    differ = np.zeros(len(first.offsets) - 1, np.bool_)
    for word in range(len(differ)):
        shift = second.offsets[word] - first.offsets[word]
        # The closing newline tells a word from a longer one.
        for at in range(first.offsets[word], first.offsets[word + 1]):
            if first.text[at] != second.text[at + shift]:
                differ[word] = True
                break
    return differ
