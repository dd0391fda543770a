"""Setting lines aside by their content, so that all copies of a line fall on the same side."""

from numbers import Real

import numpy as np
from numpy.typing import NDArray

from nextword.corpus.blocks import Block
from nextword.errors import NextwordError
from nextword.kernels import inner_kernel, kernel
from nextword.text.characters import DIGIT, Bytes, character_at, encode, fold
from nextword.text.strings import Strings

_NEWLINE = ord("\n")
_ODD = np.uint64(0x9E3779B97F4A7C15)


def line_hashes(block: bytes, seed: int) -> NDArray[np.float64]:
    """Return a number from 0 up to 1 for each line, drawn from its letters and digits alone.

    Lines that differ only in case, spacing or punctuation draw the same number.
    """
    folded = np.frombuffer(encode(fold(block.decode())), np.uint8)
    return _hash_lines(folded, block.count(b"\n"), seed)


def string_hashes(strings: Strings) -> NDArray[np.float64]:
    """Return a number from 0 up to 1 for each string, from its letters and digits as written."""
    return _hash_lines(strings.text, strings.size, 0)


def check_holdout(share: float) -> None:
    if not (isinstance(share, Real) and 0 <= share < 1):
        raise NextwordError(f"The holdout is a share such as 0.05, not {share!r}.")


def split_block(block: Block, share: float, seed: int) -> tuple[Block, Block]:
    """Return the lines to train on, and those held out: about `share` of them.

    A word list has no lines to test on, and stays whole.
    """
    if not share or block.is_word_list:
        return block, Block(b"")
    held_out = line_hashes(block.text, seed) < share
    return block.select(~held_out), block.select(held_out)


@kernel
def _hash_lines(text: Bytes, lines: int, seed: int) -> NDArray[np.float64]:
    hashes = np.empty(lines)
    at, line, code = 0, 0, start_hash(seed)
    while at < len(text):
        kind, length = character_at(text, at)
        if text[at] == _NEWLINE:
            code = (code ^ code >> np.uint64(29)) * _ODD
            hashes[line] = hash_as_share(code)
            line, code = line + 1, start_hash(seed)
        for position in range(at, at + length if kind >= DIGIT else at):
            code = add_to_hash(code, text[position])
        at += length
    return hashes


@inner_kernel
def start_hash(seed: int) -> np.uint64:
    return (np.uint64(seed) + np.uint64(1)) * _ODD


@inner_kernel
def add_to_hash(code: np.uint64, value: np.uint32) -> np.uint64:
    return (code ^ code >> np.uint64(32) ^ value) * _ODD


@inner_kernel
def hash_as_share(code: np.uint64) -> np.float64:
    """Return the top 53 bits as a number from 0 up to 1."""
    return (code >> np.uint64(11)) / 2.0**53
