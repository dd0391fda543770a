"""The whole queries of a model for a search box, with how often each was searched."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword.model.file import ModelFile
from nextword.text.characters import fold
from nextword.text.strings import Strings

_TEXT, _COUNTS = "queries.text", "queries.counts"
_FIRST_BATCH = 16


def pack_queries(counts: Mapping[str, int]) -> dict[str, NDArray[Any]]:
    queries = sorted(counts, key=fold)
    return {
        _TEXT: Strings.of(queries).text,
        _COUNTS: np.array([*map(counts.get, queries)], np.uint32),
    }


class Queries:
    """They are in the order of their folded text, so those with one beginning are a range."""

    def __init__(self, file: ModelFile) -> None:
        with file.reading():
            self._queries = Strings.from_lines(file.array(_TEXT, np.uint8))
            self._counts = file.array(_COUNTS, np.uint32)
            str(self._queries.text.data, "utf-8")
            if self._counts.shape != (self._queries.size,):
                raise ValueError("queries")

    def span(self, folded: str) -> slice:
        """Return the range of the queries that begin with a folded text."""

        def beginning(place: int) -> str:
            return fold(self._queries.at(place))[: len(folded)]

        places = range(self._queries.size)
        first = bisect_left(places, folded, key=beginning)
        return slice(first, bisect_right(places, folded, first, key=beginning))

    def searches(self, span: slice) -> int:
        return int(self._counts[span].sum(dtype=np.int64))

    def most_searched(self, span: slice) -> Iterator[tuple[str, int]]:
        """Yield the queries of a range with their counts, sorting only as many as are taken."""
        counts, done = self._counts[span].astype(np.int64), 0
        keys = np.arange(len(counts)) - (counts << 31)  # Ties go by the alphabet.
        while done < len(counts):
            stop = min(max(4 * done, _FIRST_BATCH), len(counts))
            best = np.argpartition(keys, stop - 1)[:stop]
            for place in best[np.argsort(keys[best])][done:].tolist():
                yield self._queries.at(span.start + place), int(counts[place])
            done = stop
