"""How surprised the n-gram model is by each line."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from nextword.counting.shards import FORM_MASK, tokenize_block
from nextword.model.model import Model
from nextword.model.trie import score_tokens
from nextword.text.characters import encode, fold
from nextword.text.strings import Ids
from nextword.text.tokenizer import END, START, UNKNOWN


def token_ids(model: Model, block: bytes) -> Ids:
    """Return the model's ids for the tokens of whole lines, with `END` after each line."""
    cleaned = model.cleaner.clean(block) if model.cleaner else block
    shard = tokenize_block(cleaned, queries=model.is_for_queries)
    return model.vocabulary.ids(shard.forms.convert(fold))[shard.tokens[:] & FORM_MASK]


def line_surprise(model: Model, lines: Sequence[str]) -> NDArray[np.float64]:
    """Return a row for each line that has tokens.

    The columns are its negative log10 probability, the tokens that this is spread over, which
    include the line's end, and how many of them are unknown.
    """
    tokens = token_ids(model, encode("\n".join(lines) + "\n"))
    if not len(tokens):
        return np.empty((0, 3))
    scores = score_tokens(model.trie, np.append(np.uint32(START), tokens))[1:]
    columns = np.column_stack((-scores, np.ones(len(tokens)), tokens == UNKNOWN))
    return np.add.reduceat(columns, np.append(0, np.flatnonzero(tokens[:-1] == END) + 1))
