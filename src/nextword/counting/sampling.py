"""Drawing tokenized lines by a hash of their words, so that copies of a line go together."""

import numpy as np
from numpy.typing import NDArray

from nextword.counting.holdout import add_to_hash, hash_as_share, start_hash
from nextword.counting.shards import FORM_MASK, Shard
from nextword.counting.vocabulary import Renumbering
from nextword.kernels import kernel
from nextword.text.strings import Ids, Positions
from nextword.text.tokenizer import END

# Longer lines are drawn only if all are: a book on one line would be the whole sample.
_MAX_TOKENS = 400


def draw_lines(
    shard: Shard, renumbering: Renumbering, share: float, seed: int
) -> NDArray[np.bool_]:
    """Tell for each token whether its line is among about `share` of the lines."""
    lengths, hashes = _hash_token_lines(shard.tokens[:], renumbering.words[:], seed)
    return np.repeat((hashes < share) & (lengths <= _MAX_TOKENS) | (share >= 1), lengths)


@kernel
def _hash_token_lines(
    tokens: Ids, word_of: Ids, seed: int
) -> tuple[Positions, NDArray[np.float64]]:
    """Return each line's number of tokens, and its hash as a number from 0 up to 1."""
    lengths, hashes = np.empty(len(tokens), np.int64), np.empty(len(tokens))
    line, first, code = 0, 0, start_hash(seed)
    for at, token in enumerate(tokens):
        word = word_of[np.uint64(token & FORM_MASK)]
        code = add_to_hash(code, word)
        if word == END:
            lengths[line], hashes[line] = at + 1 - first, hash_as_share(code)
            line, first, code = line + 1, at + 1, start_hash(seed)
    return lengths[:line], hashes[:line]
