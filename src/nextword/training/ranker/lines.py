"""Dividing the tokenized lines of a corpus between the ranker's network and all that feeds it."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from nextword.counting.shards import FORM_MASK, IS_ATTACHED, Shard
from nextword.counting.vocabulary import Renumbering
from nextword.execution.storage import Store
from nextword.kernels import kernel
from nextword.text.strings import Ids, Positions
from nextword.text.tokenizer import END, GAP, MARKERS

_ODD = np.uint64(0x9E3779B97F4A7C15)
_MAX_TYPED_TOKENS = 400
# Text that the tokenizer reads as each marker.
_MARKER_TEXT = dict(zip(MARKERS, (GAP, "", "\n", "1", "a.com", "a@a.com", "@a"), strict=True))


@dataclass
class Division:
    shard: Shard
    """Without the lines set aside."""
    set_aside: list[str]


def divide(pair: tuple[Shard, Renumbering], share: float, seed: int, store: Store) -> Division:
    """Set about `share` of the lines aside, by their words, so that copies go together."""
    shard = pair[0]
    aside, others = draw_lines(*pair, share, seed)
    forms = (_MARKER_TEXT.get(form, form) for form in shard.forms.take(aside & FORM_MASK).tolist())
    gaps = np.where(aside & IS_ATTACHED, "", " ").tolist()
    text = "".join(gap + form for gap, form in zip(gaps, forms, strict=True))
    lines = [line.strip(" ") for line in text.split("\n")[:-1]]
    rest = replace(shard, tokens=store.keep(others)[0], lines=shard.lines - len(lines))
    return Division(rest, lines)


def draw_lines(shard: Shard, renumbering: Renumbering, share: float, seed: int) -> tuple[Ids, Ids]:
    """Return the tokens of about `share` of the lines, and those of the others."""
    tokens = shard.tokens[:]
    lengths, lots = _draw_lots(tokens, renumbering.words[:], seed)
    # A book on one line would be the whole sample.
    is_drawn = np.repeat((lots < share) & (lengths <= _MAX_TYPED_TOKENS), lengths)
    return tokens[is_drawn], tokens[~is_drawn]


@kernel
def _draw_lots(tokens: Ids, word_of: Ids, seed: int) -> tuple[Positions, NDArray[np.float64]]:
    """Return the tokens of each line, and a number from 0 up to 1."""
    lengths, lots = np.empty(len(tokens), np.int64), np.empty(len(tokens))
    fresh = (np.uint64(seed) + np.uint64(1)) * _ODD
    line, first, code = 0, 0, fresh
    for at, token in enumerate(tokens):
        word = word_of[np.uint64(token & FORM_MASK)]
        code = (code ^ code >> np.uint64(32) ^ word) * _ODD
        if word == END:
            lengths[line], lots[line] = at + 1 - first, (code >> np.uint64(11)) / 2.0**53
            line, first, code = line + 1, at + 1, fresh
    return lengths[:line], lots[:line]
