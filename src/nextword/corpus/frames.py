"""Data frames as inputs: those of pandas and Polars, Arrow tables, and dicts of columns."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from nextword.corpus.readers.columns import choose_column, named_column
from nextword.errors import NextwordError

FRAME_NAME = "the data frame"
_SAMPLE_ROWS = 1000


def is_frame(value: object) -> bool:
    return isinstance(value, Mapping) or any(
        hasattr(kind, name) for kind in (type(value), value) for name in ("columns", "column_names")
    )


def is_missing(cell: object) -> bool:
    """Tell the missing values of every library, without importing one."""
    return not isinstance(cell, str) and str(cell) in ("None", "nan", "<NA>", "NaT")


class Frame:
    def __init__(self, table: Any) -> None:
        if hasattr(type(table), "collect"):
            raise NextwordError("The data frame is lazy. Pass frame.collect() instead.")
        self._table = table
        # In an Arrow table, `columns` are the values.
        listing = "column_names" if hasattr(type(table), "column_names") else "columns"
        self._keys = list(getattr(table, listing, table))
        self.names = list(map(str, self._keys))
        if not self.names:
            raise NextwordError("The data frame has no columns.")

    def text_column(self, wanted: object) -> str:
        """Return the name of the wanted column, or else of the one that plainly holds the text."""
        if wanted is not None:
            return self._find(wanted, "column")
        try:
            samples = [self._sample(name) for name in self.names]
            return self.names[choose_column(self.names, samples, None, FRAME_NAME)]
        except NextwordError:
            raise NextwordError(
                f"Pass one column of the table, or name it with column=: {self._listed()}."
            ) from None

    def values(self, wanted: object, option: str = "column") -> Iterator[Any]:
        name = self._find(wanted, option)
        if self.names.count(name) > 1:
            raise NextwordError(f"The data frame has several columns {name!r}. Rename one.")
        column = self._table[self._keys[self.names.index(name)]]
        cells = column if isinstance(column, Iterable) and not isinstance(column, str) else [column]
        is_arrow = hasattr(type(column), "to_pylist")
        return (cell.as_py() for cell in cells) if is_arrow else iter(cells)

    def _sample(self, name: str) -> list[str]:
        cells = itertools.islice(self.values(name), _SAMPLE_ROWS)
        # Whatever is not a string, be it a date or a vector, is no more text than a number is.
        return [c if isinstance(c, str) else "" if is_missing(c) else "0" for c in cells]

    def _find(self, wanted: object, option: str) -> str:
        if (place := named_column(self.names, str(wanted))) is None:
            raise NextwordError(
                f"The data frame has no column {wanted!r:.60}. "
                f"Give {option}= one of: {self._listed()}."
            )
        return self.names[place]

    def _listed(self) -> str:
        return ", ".join(self.names[:20])
