"""Data frames as inputs: those of pandas and Polars, Arrow tables, and dicts of columns."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from numbers import Real
from typing import Any

from nextword.corpus.readers.columns import named_column
from nextword.corpus.readers.counts import choose_columns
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


def as_cell(value: object) -> str:
    return "" if is_missing(value) else str(value)


def _is_plain(value: object) -> bool:
    return (isinstance(value, str | Real) and not isinstance(value, bool)) or is_missing(value)


class Frame:
    def __init__(self, table: Any) -> None:
        if hasattr(type(table), "collect"):
            raise NextwordError("The data frame is lazy. Pass frame.collect() instead.")
        if (
            isinstance(table, Mapping)
            and table
            and all(isinstance(v, Real) for v in table.values())
        ):
            table = {"text": list(table), "count": list(table.values())}  # As a `Counter`.
        self._table = table
        # In an Arrow table, `columns` are the values.
        listing = "column_names" if hasattr(type(table), "column_names") else "columns"
        self._keys = list(getattr(table, listing, table))
        self.names = list(map(str, self._keys))
        if not self.names:
            raise NextwordError("The data frame has no columns.")

    def choose(self, text: object, counts: object) -> tuple[str, str | None, str]:
        """Return the names of the columns of text and of counts, and any doubt about the latter.

        Those that are not named are the ones that plainly hold text, and counts.
        """
        names = [name for name in self.names if self.names.count(name) == 1]
        wanted = None if text is None else self._find(text, "column")
        if wanted is not None:
            self.values(wanted)  # Refuses a name that several columns have.
        samples = [self._sample(name) for name in names]
        try:
            place, found = choose_columns(
                names, samples, wanted, None if counts is None else str(counts), FRAME_NAME
            )
        except NextwordError:
            if wanted is not None or counts is not None:
                raise
            raise NextwordError(
                f"Pass one column of the table, or name it with column=: {self._listed()}."
            ) from None
        return names[place], None if found.place is None else names[found.place], found.doubt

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
        # A date or a vector is no more text than a number is.
        return [as_cell(c) if _is_plain(c) else "0" for c in cells]

    def _find(self, wanted: object, option: str) -> str:
        if (place := named_column(self.names, str(wanted))) is None:
            raise NextwordError(
                f"The data frame has no column {wanted!r:.60}. "
                f"Give {option}= one of: {self._listed()}."
            )
        return self.names[place]

    def _listed(self) -> str:
        return ", ".join(self.names[:20])
