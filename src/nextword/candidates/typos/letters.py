"""The offerable words as a tree of letters, in which a search for slips is a few short steps."""

import functools
import unicodedata

import numpy as np
from numpy.typing import NDArray

from nextword.kernels import inner_kernel, kernel
from nextword.text.strings import Strings
from nextword.text.tokenizer import MARKERS

Letters = NDArray[np.uint32]
"""Code points, whose order is that of their UTF-8."""

_NUMBERS = ("letter", "plain", "first", "stop", "first_child", "stop_child")
NODE = np.dtype([*((name, np.int32) for name in _NUMBERS), ("mass", np.float32)], align=True)
"""A prefix: its last letter with and without accents, the range of the ids of its words, the range
of its child nodes, and its words' unigram probability. The root is node 0, and a whole word is a
leaf whose letter is `WORD_END`."""
Tree = NDArray[np.void]

WORD_END = ord("\n")

_ACCENTED = (range(0xC0, 0x530), range(0x1E00, 0x2000))
_FIRST_WORD = len(MARKERS)


def letters_of(text: str) -> Letters:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


@functools.cache
def plain_letters() -> dict[int, int]:
    """Map each accented Latin, Greek and Cyrillic letter to the one under the accents."""
    parts = {code: unicodedata.normalize("NFD", chr(code)) for block in _ACCENTED for code in block}
    return {code: ord(letters[0]) for code, letters in parts.items() if len(letters) > 1}


def letter_tree(words: Strings, sums: NDArray[np.float64]) -> Tree:
    """Take a vocabulary, and the total probability of its offerable words below each id."""
    letters, accents = letters_of(str(words.text.data, "utf-8")), plain_letters()
    plain = np.arange(_ACCENTED[-1].stop)
    plain[list(accents)] = list(accents.values())
    cursors = np.concatenate(([0], np.flatnonzero(letters == WORD_END) + 1))
    # No tree has more nodes than letters, and the pages that stay untouched take no memory.
    tree = np.zeros(len(letters) + 1, NODE)
    return tree[: _grow(tree, letters, cursors, plain, sums)]


@inner_kernel
def child_of(tree: Tree, node: int, letter: int) -> int:
    """Return the node that a letter leads to, or -1."""
    parent = tree[np.uint64(node)]
    for child in range(parent.first_child, parent.stop_child):
        if tree[np.uint64(child)].letter == letter:
            return child
    return -1


@kernel
def _grow(
    tree: Tree,
    letters: Letters,
    cursors: NDArray[np.int64],
    plain: NDArray[np.int64],
    sums: NDArray[np.float64],
) -> int:
    """Fill the tree level by level, moving each word's cursor on by a letter in each."""
    tree[0].first, tree[0].stop, tree[0].mass = _FIRST_WORD, len(sums) - 1, sums[-1]
    done, size = 0, 1
    while done < size:
        parent = tree[done]
        parent.first_child, word = size, parent.first
        while word < parent.stop and parent.letter != WORD_END:
            first, letter = word, letters[cursors[word]]
            while word < parent.stop and letters[cursors[word]] == letter:
                cursors[word] += 1
                word += 1
            if sums[word] > sums[first]:
                child = tree[size]
                child.letter, child.plain = letter, plain[letter] if letter < len(plain) else letter
                child.first, child.stop, child.mass = first, word, sums[word] - sums[first]
                size += 1
        parent.stop_child = size
        done += 1
    return size
