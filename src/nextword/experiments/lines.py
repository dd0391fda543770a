"""A corpus in memory and in random order, to be cut into samples, folds and test sets."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nextword.corpus import Corpus
from nextword.corpus.lines import line_ends
from nextword.counting.holdout import line_hashes
from nextword.counting.ingest import describe_sources, joined_blocks
from nextword.errors import NextwordError
from nextword.execution.workspace import Workspace
from nextword.text.strings import Positions, Strings

LEAST_LINES = 20
# Training also sets lines aside by their hashes, so the two need different seeds.
_SEED_OFFSET = 1 << 40
_LINES_A_WRITE = 100_000


@dataclass(frozen=True)
class LineSet:
    """Some of a corpus's lines. Copies of a line stay together, so none leaks into a test."""

    _text: Strings
    _hashes: NDArray[np.float64]
    _lengths: Positions
    """The words in each line, counted by its spaces."""
    _chosen: Positions

    @staticmethod
    def read(corpus: Corpus, seed: int, workspace: Workspace) -> "LineSet":
        def examine(block: bytes) -> tuple[bytes, NDArray[np.float64], Positions]:
            spaces = np.flatnonzero(np.frombuffer(block, np.uint8) == ord(" "))
            lengths = np.diff(spaces.searchsorted(line_ends(block)), prepend=0) + 1
            return block, line_hashes(block, seed + _SEED_OFFSET), lengths

        blocks, hashes, lengths = zip(
            *workspace.stream(examine, joined_blocks(corpus)), strict=True
        )
        text, all_hashes = Strings.from_lines(b"".join(blocks)), np.concatenate(hashes)
        filled = np.flatnonzero(np.diff(text.offsets) > 1)
        if (distinct := len(np.unique(all_hashes[filled]))) < LEAST_LINES:
            raise NextwordError(
                f"Testing needs at least {LEAST_LINES} different lines, and "
                f"{describe_sources(corpus)} has {distinct}. Give more text, one document a line."
            )
        shuffled = filled[np.argsort(all_hashes[filled], kind="stable")]
        return LineSet(text, all_hashes, np.concatenate(lengths), shuffled)

    def __len__(self) -> int:
        return len(self._chosen)

    @property
    def words(self) -> int:
        return int(self._lengths[self._chosen].sum())

    def split(self, words: float) -> tuple["LineSet", "LineSet"]:
        """Return the fewest first lines that have this many words, and the rest."""
        last = np.cumsum(self._lengths[self._chosen]).searchsorted(words)
        hashes = self._hashes[self._chosen]
        cut = hashes.searchsorted(hashes[last], "right") if last < len(self) else last
        return self._with(self._chosen[:cut]), self._with(self._chosen[cut:])

    def first(self, words: float) -> "LineSet":
        return self.split(words)[0]

    def fold(self, index: int, folds: int) -> tuple["LineSet", "LineSet"]:
        """Return one of `folds` parts with equally many different lines, and all the others."""
        ranks = np.unique(self._hashes[self._chosen], return_inverse=True)[1]
        inside = ranks * folds // (ranks[-1] + 1) == index
        return self._with(self._chosen[inside]), self._with(self._chosen[~inside])

    def resample(self, count: int, random: np.random.Generator) -> "LineSet":
        """Draw lines with replacement."""
        return self._with(self._chosen[np.sort(random.integers(len(self), size=count))])

    def tolist(self) -> list[str]:
        return self._text.take(self._chosen).tolist()

    def write(self, path: Path) -> None:
        in_order = np.sort(self._chosen)
        with path.open("wb") as file:
            for first in range(0, len(self), _LINES_A_WRITE):
                file.write(self._text.take(in_order[first : first + _LINES_A_WRITE]).text.data)

    def _with(self, chosen: Positions) -> "LineSet":
        return replace(self, _chosen=chosen)
