"""The three ways in which a word can be cased."""

import numpy as np

from nextword.kernels import kernel
from nextword.text.characters import LOWER, UPPER, Bytes, character_at
from nextword.text.strings import Strings

NO_SHAPE, SMALL, CAPITALISED, CAPITALS = range(4)


def capitalise(word: str) -> str:
    return word[:1].title() + word[1:]


@kernel
def shapes_of(words: Strings) -> Bytes:
    """Return each word's shape. Any mix of cases, as in `iPhone`, counts as capitalised."""
    shapes = np.empty(len(words.offsets) - 1, np.uint8)
    for word in range(len(shapes)):
        at, capitals, small = words.offsets[word], 0, 0
        while at < words.offsets[word + 1] - 1:
            kind, length = character_at(words.text, at)
            capitals += kind == UPPER
            small += kind == LOWER
            at += length
        if capitals == 0:
            shapes[word] = SMALL
        else:
            shapes[word] = CAPITALS if capitals > 1 and small == 0 else CAPITALISED
    return shapes
