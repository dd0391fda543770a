"""Shards whose lines count many times: word lists, and counts too large for 32 bits."""

import math
from dataclasses import dataclass, replace

import numpy as np

from nextword.counting.shards import FORM_MASK, SHOWS_CASE, Shard
from nextword.counting.spread import CODE_LINES, DOTTED, MARKS, WITH_CASE, WITHOUT_CASE, Uses
from nextword.execution.storage import Store, Stored
from nextword.text.shapes import SMALL, shapes_of
from nextword.text.strings import Ids
from nextword.text.tokenizer import END, MARKERS, START

MAX_WEIGHTED_TOKENS = 2**31
"""Half of the highest count, which leaves the other half to plain text."""


def scale_down(shards: list[Shard], store: Store) -> tuple[list[Shard], int]:
    """Divide all weights by the least number that makes them fit. Return it too."""
    total = sum(s.weights[:].sum(dtype=float) for s in shards if s.weights is not None)
    divisor = max(1, math.ceil(total / MAX_WEIGHTED_TOKENS))
    return [_divided(shard, divisor, store) if divisor > 1 else shard for shard in shards], divisor


def _divided(shard: Shard, divisor: int, store: Store) -> Shard:
    if shard.weights is None:
        return shard
    weights = shard.weights[:]
    # A small count becomes the number of its binary digits, so that rare lines keep their order.
    weights = np.maximum(weights // divisor, np.frexp(weights)[1])
    uses = _recounted(shard.uses[:], shard.tokens[:], weights)
    uses[:, DOTTED:MARKS] //= divisor
    uses[:, CODE_LINES] = uses[:, CODE_LINES].clip(0, MAX_WEIGHTED_TOKENS)
    lines, words = int(uses[END, WITHOUT_CASE]), math.ceil(shard.words / divisor)
    return replace(shard, weights=weights, uses=uses, words=words, lines=lines).kept_in(store)


def _recounted(uses: Uses, tokens: Ids, weights: np.ndarray) -> Uses:
    uses, shows_case = uses.copy(), tokens >= SHOWS_CASE
    for column, own in ((WITHOUT_CASE, ~shows_case), (WITH_CASE, shows_case)):
        uses[:, column] = np.bincount(tokens[own] & FORM_MASK, weights[own], len(uses))
    return uses


def as_word_list(shard: Shard, store: Store) -> Shard:
    """Return a shard whose lines are not sentences, but words and pairs from anywhere in one."""
    assert shard.weights is not None
    forms, weights = shard.tokens[:] & FORM_MASK, shard.weights[:]
    shapes = shapes_of(shard.forms)
    # A list that is all in one case says nothing about case.
    seen = set(shapes[len(MARKERS) :].tolist())
    shows_case = SMALL in seen and max(seen) > SMALL
    uses = _recounted(shard.uses[:], forms | np.uint32(SHOWS_CASE * shows_case), weights)
    uses[END] = 0
    entries = int(np.count_nonzero(forms == END))
    kept_forms, kept_weights = store.keep(forms, weights.astype(np.uint32))
    rows = _ListedRows(kept_forms, kept_weights, len(forms) - entries)
    return Shard(shard.form_lines, forms[:0], store.keep(uses)[0], entries, entries, [rows])


@dataclass(frozen=True)
class _ListedRows:
    """An entry gives a row for its first word alone, and one for each n-gram that ends with it.

    `START` stands for all that is not known: the word before a row, and those after its entry.
    """

    forms: Stored
    weights: Stored
    size: int

    def pairs(self) -> Ids:
        return np.array(self.fields(2)[:2])

    def fields(self, order: int) -> list[Ids]:
        forms = np.pad(self.forms[:], (1, order), constant_values=END)
        places = np.flatnonzero(forms != END)
        opens = forms[places - 1] == END
        words, has_ended = [np.where(opens, forms[places], forms[places - 1])], opens
        for offset in range(order - 1):
            has_ended = has_ended | (forms[places + offset] == END)
            words.append(np.where(has_ended, np.uint32(START), forms[places + offset]))
        before, shapes = np.full(self.size, START, np.uint32), np.zeros(self.size, np.uint32)
        return [*words, before, shapes, self.weights[:][places - 1]]
