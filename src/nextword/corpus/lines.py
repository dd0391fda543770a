"""Blocks of whole lines: the form in which text moves through nextword."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from nextword.errors import NextwordError

BLOCK_SIZE = 4_000_000
LONGEST_LINE = 32_000_000


def whole_lines(chunks: Iterable[bytes], name: str, repairs: Counter[str]) -> Iterator[bytes]:
    """Regroup chunks into blocks that end at the end of a line."""
    rest: list[bytes] = []
    for chunk in _with_plain_line_ends(chunks):
        if end := chunk.rfind(b"\n") + 1:
            yield b"".join([*rest, memoryview(chunk)[:end]])
            rest = [chunk[end:]]
            continue
        rest.append(chunk)
        if sum(map(len, rest)) > LONGEST_LINE:
            line, space, tail = b"".join(rest).rpartition(b" ")
            limit = f"{LONGEST_LINE // 10**6} MB"
            if not space:
                raise NextwordError(f"{name} runs on for over {limit} with no space or line end.")
            repairs[f"breaks put into lines of over {limit}"] += 1
            yield line + b"\n"
            rest = [tail]
    if any(rest):
        yield b"".join([*rest, b"\n"])


def _with_plain_line_ends(chunks: Iterable[bytes]) -> Iterator[bytes]:
    after_return = False
    for chunk in filter(None, chunks):
        rest = chunk.removeprefix(b"\n") if after_return else chunk
        after_return = chunk.endswith(b"\r")
        yield rest.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in rest else rest


def lines_of(blocks: Iterable[bytes]) -> Iterator[str]:
    for block in blocks:
        # Not splitlines(), which also breaks at U+0085, U+2028 and some control characters.
        yield from block.decode().split("\n")[:-1]


def blocks_of(documents: Iterable[str]) -> Iterator[bytes]:
    """Put each document on one line."""
    lines: list[bytes] = []
    size = 0
    for document in documents:
        line = document.replace("\r\n", " ").replace("\r", " ").replace("\n", " ")
        lines.append(line.encode(errors="replace"))  # Half an emoji cannot be encoded.
        size += len(lines[-1]) + 1
        if size >= BLOCK_SIZE:
            yield b"\n".join([*lines, b""])
            lines, size = [], 0
    if lines:
        yield b"\n".join([*lines, b""])


def line_ends(block: bytes) -> NDArray[np.intp]:
    """Return the position after each line."""
    return np.flatnonzero(np.frombuffer(block, np.uint8) == ord("\n")) + 1


def select_lines(block: bytes, keep: NDArray[np.bool_]) -> bytes:
    lengths = np.diff(line_ends(block), prepend=0)
    return np.frombuffer(block, np.uint8)[np.repeat(keep, lengths)].tobytes()
