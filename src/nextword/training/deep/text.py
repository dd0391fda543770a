"""The text that the deep model learns from: where its stretches start, and what a step predicts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.deep.lstm import Rows
from nextword.model.tables import Floats

_SHARE_FROM_LINE_START = 0.75
"""The other stretches start inside a line, as the window of a long text does."""
_ROWS_ROUNDED_TO = 32
"""PyTorch prepares its products anew for each shape, so a sample is padded to few shapes."""
_NEVER_DRAWN = 1e4


class Sample(NamedTuple):
    """A step's softmax is over `rows` alone, each less the log of its chance to be among them."""

    rows: NDArray[np.int64]
    log_chances: Floats
    inputs: NDArray[np.int64]
    """By time and lane, as places in `rows`."""
    targets: NDArray[np.int64]
    """For each input in turn, the places of the rows that should follow it."""
    weights: Floats
    """Of each target."""


class TrainingText:
    def __init__(self, rows: Rows, line_end: int, row_count: int) -> None:
        """`rows` holds the row of each token, and `line_end` is the row that ends a line."""
        self.rows, self._line_starts = rows, np.flatnonzero(rows == line_end)
        counts = sum(np.bincount(part, None, row_count) for part in np.array_split(rows, 64))
        self.frequencies = np.asarray((counts + 0.5) / len(rows), np.float32)

    def starts(self, number: int, lanes: int, length: int, seed: int) -> NDArray[np.int64]:
        """Return where the stretches of a round start. Each pass takes every stretch once."""
        stretches = max(1, len(self.rows) // length)
        passes, places = np.divmod(number * lanes + np.arange(lanes), stretches)
        starts = np.empty(lanes, np.int64)
        for one in np.unique(passes).tolist():
            shuffler = np.random.default_rng([seed, one, stretches])
            order = shuffler.permutation(stretches) * length + shuffler.integers(length)
            starts[passes == one] = order[places[passes == one]]
        line_starts = self._line_starts.take(self._line_starts.searchsorted(starts), mode="wrap")
        is_near = abs(line_starts - starts) < length // 4
        chances = np.random.default_rng([number, seed, lanes]).random(lanes)
        return np.where(is_near & (chances < _SHARE_FROM_LINE_START), line_starts, starts)

    def log_chances(self, rows: Rows, tokens: int) -> Floats:
        """Return the log of each row's chance to occur among so many tokens."""
        return np.log(-np.expm1(-self.frequencies[rows] * np.float32(tokens)))

    def sample(self, places: NDArray[np.int64], random: np.random.Generator) -> Sample:
        """The rows are those of the step's own tokens, whose `places` are by time and lane."""
        rows, local = np.unique(self.rows.take(places, mode="wrap"), return_inverse=True)
        log_chances = self.log_chances(rows, local.size)
        padding = (0, -len(rows) % _ROWS_ROUNDED_TO)
        targets = local[1:].reshape(-1, 1)
        return Sample(
            np.pad(rows.astype(np.int64), padding, "edge"),
            np.pad(log_chances, padding, constant_values=_NEVER_DRAWN),
            local[:-1],
            targets,
            np.ones(targets.shape, np.float32),
        )
