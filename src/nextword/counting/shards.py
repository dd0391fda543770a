"""Stage 1, tokenize. In: a block of lines. Out: its tokens, numbered within the block."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from nextword.corpus.blocks import Block, Counts
from nextword.counting.queries import long_numbers
from nextword.counting.spread import (
    COLUMNS,
    DOTTED,
    DOTTED_MID_SENTENCE,
    WITH_CASE,
    WITHOUT_CASE,
    Uses,
    Weights,
    record_spread,
    weight_at,
)
from nextword.execution.storage import Store, Stored
from nextword.kernels import inner_kernel, kernel
from nextword.text.characters import LOWER, UPPER, Bytes, character_at
from nextword.text.secrets import find_secrets
from nextword.text.strings import Ids, Positions, Strings, number_spans
from nextword.text.tokenizer import (
    END,
    INSIDE_SENTENCE,
    LOST_STOP,
    MARKERS,
    NO_TOKEN,
    NUMBER,
    PUNCTUATION,
    URL,
    WORD,
    next_token,
    token_spans,
)

# Set on a word whose case is the writer's choice: inside a sentence, in a line that has both cases.
SHOWS_CASE = 1 << 31
# Set on a token with no space before it.
IS_ATTACHED = 1 << 30
FORM_MASK = IS_ATTACHED - 1

BYTES_TO_TOKENIZE = 16
"""The memory that each byte of a block takes while it becomes a shard."""

_MARKERS = Strings.of(MARKERS)
_LOST_STOP, _SPACE, _DOT, _COMMA = f"{LOST_STOP} .,".encode()


class SavedRows(Protocol):
    """Rows that were counted earlier, with forms in place of word ids."""

    @property
    def size(self) -> int: ...

    def pairs(self) -> Ids:
        """Return the first words, and the second."""

    def fields(self, order: int) -> list[Ids]:
        """Return the first `order` words, the word before, the shape and the weight."""


@dataclass
class Shard:
    """A form is a token as it was written. The first forms of every shard are the markers."""

    form_lines: Stored
    tokens: Stored
    """Positions in `forms`, some with the flags above set. `END` follows each line."""
    uses: Stored
    """For each form, its uses that do not show case, those that do, and its spread over lines."""
    words: int
    lines: int
    saved: Sequence[SavedRows] = ()
    """A count file or a word list makes a shard that has these in place of tokens."""
    weights: Stored | None = None
    """How many times each token counts, unless each counts once. The figures above heed it."""

    @property
    def written_words(self) -> int:
        """About how many words it has if each line is taken once."""
        if self.weights is None:
            return self.words
        return round(self.words * len(self.weights) / max(self.weights[:].sum(dtype=float), 1))

    @property
    def forms(self) -> Strings:
        return Strings.from_lines(self.form_lines[:])

    @property
    def bytes_to_scan(self) -> int:
        """The memory that a job takes to go through the tokens as word ids."""
        return (24 if self.weights is None else 48) * len(self.tokens)

    def kept_in(self, store: Store) -> "Shard":
        form_lines, tokens, uses = store.keep(self.form_lines[:], self.tokens[:], self.uses[:])
        weights = None if self.weights is None else store.keep(self.weights[:])[0]
        return replace(self, form_lines=form_lines, tokens=tokens, uses=uses, weights=weights)

    def with_tokens(self, keep: NDArray[np.bool_], store: Store) -> "Shard":
        """Return the shard with only some of its tokens, and all else as it was."""
        weights = None if self.weights is None else store.keep(self.weights[:][keep])[0]
        return replace(self, tokens=store.keep(self.tokens[:][keep])[0], weights=weights)


def tokenize_block(block: bytes, counts: Counts | None = None, *, queries: bool = False) -> Shard:
    """Tokenize whole lines of UTF-8, with their counts. Lines without tokens leave no trace.

    In `queries`, numbers and web addresses are words, and no markers.
    """
    text = np.concatenate((_MARKERS.text, np.frombuffer(block, np.uint8)))
    starts, stops, places, flags, words = _split(text, _MARKERS.offsets, queries)
    forms, tokens = number_spans(text, starts, stops)
    own = slice(len(MARKERS), None)
    tokens, flags, places, stops = tokens[own], flags[own], places[own], stops[own]
    weights = Block(block, counts).counts_at(places)
    if weights is not None:
        kinds, word_starts, _ = token_spans(np.frombuffer(block, np.uint8)).T
        is_word = (kinds != END) & (kinds != PUNCTUATION)
        words = int(weights[places.searchsorted(word_starts[is_word])].sum(dtype=float))
    amounts = np.empty(0, np.int64) if weights is None else weights
    secrets = find_secrets(block)
    if queries:
        secrets = np.concatenate((secrets, long_numbers(block)))
    uses = np.zeros((forms.size, COLUMNS), np.int64)
    record_spread(uses, forms, tokens, amounts, places, secrets)
    _count_dots(text, stops, tokens, amounts, flags, uses)
    _count_and_flag(tokens, amounts, flags, uses)
    return Shard(forms.text, tokens, uses, words, int(uses[END, WITHOUT_CASE]), weights=weights)


@kernel
def _split(
    text: Bytes, markers: Positions, queries: bool
) -> tuple[Positions, Positions, Ids, Ids, int]:
    """Return the span of each token's form, its place in the block, its flags, and the words."""
    # Allocating a token per byte costs nothing: pages that are never touched take no memory.
    starts, stops = np.empty(len(text), np.int64), np.empty(len(text), np.int64)
    places, flags = np.empty(len(text), np.uint32), np.empty(len(text), np.uint32)
    count = len(markers) - 1
    for marker in range(count):
        starts[marker], stops[marker] = markers[marker], markers[marker + 1] - 1
    line_start, line_first, inside_sentence, words = markers[-1], count, False, 0
    kind, start, stop, at = next_token(text, line_start)
    while kind != NO_TOKEN:
        if kind != END or count > line_first:
            is_own = kind >= WORD or (queries and kind in (NUMBER, URL))
            starts[count] = start if is_own else markers[kind]
            stops[count] = stop if is_own else markers[kind + 1] - 1
            places[count] = start - markers[-1]
            shows_case = inside_sentence and kind == WORD and text[start - 1] != _LOST_STOP
            flags[count] = shows_case * SHOWS_CASE | (text[start - 1] > _SPACE) * IS_ATTACHED
            count += 1
            words += kind != END and kind != PUNCTUATION
        if kind == END:
            if not _has_both_cases(text, line_start, start):
                for token in range(line_first, count):
                    flags[token] &= IS_ATTACHED
            line_start, line_first = at, count
        inside_sentence = text[start] in INSIDE_SENTENCE if kind == PUNCTUATION else kind != END
        kind, start, stop, at = next_token(text, at)
    return starts[:count], stops[:count], places[:count], flags[:count], words


@inner_kernel
def _has_both_cases(text: Bytes, at: int, stop: int) -> bool:
    upper = lower = False
    while at < stop and not (upper and lower):
        kind, length = character_at(text, at)
        upper |= kind == UPPER
        lower |= kind == LOWER
        at += length
    return upper and lower


@kernel
def _count_dots(
    text: Bytes, stops: Positions, tokens: Ids, weights: Weights, flags: Ids, uses: Uses
) -> None:
    for index in range(len(tokens) - 3):
        stop = stops[index]
        if text[np.uint64(stop)] != _DOT or tokens[index + 2] == END:
            continue
        if text[stop + 1] == _COMMA or text[stop + 1] == _SPACE:
            shows_case = (flags[index] | flags[index + 3]) & SHOWS_CASE != 0
            is_small = shows_case and character_at(text, stop + 2)[0] == LOWER
            form, weight = tokens[index], weight_at(weights, index)
            uses[form, DOTTED] += weight
            uses[form, DOTTED_MID_SENTENCE] += weight * (is_small or text[stop + 1] == _COMMA)


@kernel
def _count_and_flag(tokens: Ids, weights: Weights, flags: Ids, uses: Uses) -> None:
    for index in range(len(tokens)):
        column = WITH_CASE if flags[index] & SHOWS_CASE else WITHOUT_CASE
        uses[tokens[index], column] += weight_at(weights, index)
        tokens[index] |= flags[index]
