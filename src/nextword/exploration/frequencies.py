"""Arithmetic on counts that several sections share."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, SupportsFloat

import numpy as np
from numpy.typing import NDArray

from nextword.text.strings import Positions

Counts = NDArray[np.int64]
Figures = dict[str, Any]


def share(part: SupportsFloat, whole: SupportsFloat) -> float:
    return float(part) / float(whole) if whole else 0.0


def histogram(values: NDArray[np.integer[Any]]) -> Counter[int]:
    distinct, counts = np.unique(values, return_counts=True)
    return Counter(dict(zip(distinct.tolist(), counts.tolist(), strict=True)))


def top(scores: NDArray[Any], k: int) -> Positions:
    """Return the positions of the `k` highest positive scores. Ties go to the earlier."""
    best = np.flatnonzero(scores > 0)
    if len(best) > k:
        best = best[scores[best] >= np.partition(scores[best], -k)[-k]]
    return best[np.argsort(-scores[best], kind="stable")][:k]


def spaced_ranks(last: int, points: int = 60) -> Positions:
    """Return ranks from 1 to `last`, evenly spaced on a logarithmic axis."""
    return np.unique(np.geomspace(1, max(last, 1), points).round().astype(np.int64))[:last]


class Spectrum:
    """Items ranked by frequency, known only by how many of them have each count."""

    def __init__(self, items_with_count: Mapping[int, int]) -> None:
        counts = sorted((count for count in items_with_count if count), reverse=True)
        items = np.array([items_with_count[count] for count in counts], np.int64)
        self._counts = np.array(counts, np.int64)
        self._ranks = np.append(0, np.cumsum(items))
        self._covered = np.append(0, np.cumsum(items * self._counts))
        self.distinct, self.total = int(self._ranks[-1]), int(self._covered[-1])
        self.seen_once = items_with_count.get(1, 0)

    def count_at(self, ranks: Positions) -> Counts:
        return self._counts[np.searchsorted(self._ranks, ranks) - 1]

    def coverage(self, ranks: Positions) -> NDArray[np.float64]:
        """Return the share of all occurrences that the items up to each rank account for."""
        return np.interp(ranks, self._ranks, self._covered) / max(self.total, 1)

    def needed_for(self, percent: int) -> int:
        """Return the fewest items that account for this much of all occurrences."""
        if not self.total:
            return 0
        wanted = -(-self.total * percent // 100)
        step = np.searchsorted(self._covered, wanted) - 1
        return int(self._ranks[step] - (self._covered[step] - wanted) // self._counts[step])
