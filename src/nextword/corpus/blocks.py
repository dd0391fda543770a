"""Blocks of lines in which a line may count many times."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.corpus.lines import blocks_of, line_ends, select_lines

Counts = NDArray[np.int64]


class CountedText(NamedTuple):
    text: str
    times: int


Document = str | CountedText


class Block(NamedTuple):
    text: bytes
    """Whole lines of UTF-8."""
    counts: Counts | None = None
    """How many times each line counts, at least once. None stands for all ones."""
    is_word_list: bool = False
    """Whether the lines are entries of a list of words, which open and end no sentence."""

    @property
    def line_counts(self) -> Counts:
        return np.ones(self.text.count(b"\n"), np.int64) if self.counts is None else self.counts

    def counts_at(self, places: NDArray[np.integer[Any]]) -> Counts | None:
        """Return the count of the line at each of some bytes."""
        if self.counts is None:
            return None
        return self.counts[line_ends(self.text).searchsorted(places, "right")]

    def rewritten(self, rewrite: Callable[[bytes], bytes]) -> "Block":
        """Apply a function line by line, so that all the lines that it makes get their count."""
        parts = [rewrite(line + b"\n") for line in self.text.split(b"\n")[:-1]]
        counts = np.repeat(self.line_counts, [part.count(b"\n") for part in parts])
        return self._replace(text=b"".join(parts), counts=counts)

    def select(self, keep: NDArray[np.bool_]) -> "Block":
        counts = None if self.counts is None else self.counts[keep]
        return self._replace(text=select_lines(self.text, keep), counts=counts)

    def recounted(self, counts: Counts) -> "Block":
        """Return the block with lower counts. A line whose count is 0 goes."""
        return (self if self.counts is None else self._replace(counts=counts)).select(counts > 0)


def text_of(document: Document) -> str:
    return document if isinstance(document, str) else document.text


def counted_blocks_of(documents: Iterable[Document], is_word_list: bool = False) -> Iterator[Block]:
    """Put each document on one line."""
    counts: list[int] = []

    def texts() -> Iterator[str]:
        for document in documents:
            counts.append(1 if isinstance(document, str) else document.times)
            yield text_of(document)

    for text in blocks_of(texts()):
        yield Block(text, np.array(counts, np.int64), is_word_list)
        counts.clear()
