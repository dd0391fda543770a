"""Setting lines aside for the ranker's network, unseen by the n-grams and vectors it weighs."""

from dataclasses import replace

import numpy as np

from nextword.counting.sampling import draw_lines
from nextword.counting.shards import FORM_MASK, IS_ATTACHED, Shard
from nextword.counting.vocabulary import Renumbering
from nextword.execution.storage import Store
from nextword.text.tokenizer import GAP, MARKERS

# Text that the tokenizer reads as each marker.
_MARKER_TEXT = dict(zip(MARKERS, (GAP, "", "\n", "1", "a.com", "a@a.com", "@a"), strict=True))


def set_lines_aside(
    pair: tuple[Shard, Renumbering], share: float, seed: int, store: Store
) -> tuple[Shard, list[str]]:
    """Return a shard without about `share` of its lines, and the text of those lines."""
    shard = pair[0]
    aside, others = draw_lines(*pair, share, seed)
    forms = (_MARKER_TEXT.get(form, form) for form in shard.forms.take(aside & FORM_MASK).tolist())
    gaps = np.where(aside & IS_ATTACHED, "", " ").tolist()
    text = "".join(gap + form for gap, form in zip(gaps, forms, strict=True))
    lines = [line.strip(" ") for line in text.split("\n")[:-1]]
    rest = replace(shard, tokens=store.keep(others)[0], lines=shard.lines - len(lines))
    return rest, lines
