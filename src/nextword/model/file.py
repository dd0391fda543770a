"""A model's container: named arrays and settings, in the safetensors layout, with checksums."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword.errors import NextwordError
from nextword.execution.allocator import IN_MEMORY, Allocator
from nextword.file_kinds import MODEL_SIGNATURE, Kind
from nextword.files import PathLike
from nextword.model.loading import load_content
from nextword.model.pages import DamagedModelError, Pages, check_cells, fill_checksums, pages_for
from nextword.outputs import Output

FORMAT_VERSION = 2
Arrays = Mapping[str, NDArray[Any]]

_CELL = 8
_OPENING = _CELL + len(MODEL_SIGNATURE)
_TYPES = {
    "U8": "u1", "I8": "i1", "U16": "<u2", "I16": "<i2", "U32": "<u4", "I32": "<i4",
    "U64": "<u8", "I64": "<i8", "F16": "<f2", "F32": "<f4", "F64": "<f8",
}  # fmt: skip
_TYPE_NAMES = {np.dtype(code): name for name, code in _TYPES.items()}


def encode_file(
    settings: Mapping[str, Any], arrays: Arrays, allocator: Allocator = IN_MEMORY
) -> NDArray[np.uint64]:
    """Return the bytes of a model file. `settings` may be anything that JSON can hold."""
    parts, covered = _lay_out(settings, arrays)
    cells, at = allocator.zeros(covered + pages_for(covered), np.uint64), 0
    for array in parts:
        values = array.ravel()
        target = cells.view(np.uint8)[at : at + values.nbytes].view(values.dtype)
        for part in allocator.slices(len(values)):
            target[part] = values[part]
        at += values.nbytes
    pages = Pages(cells, np.zeros(pages_for(covered), np.uint8))
    for part in allocator.slices(covered):
        fill_checksums(pages, part.start, part.stop)
    return cells


def file_size(settings: Mapping[str, Any], arrays: Arrays) -> int:
    covered = _lay_out(settings, arrays)[1]
    return _CELL * (covered + pages_for(covered))


def _lay_out(settings: Mapping[str, Any], arrays: Arrays) -> tuple[list[NDArray[Any]], int]:
    """Return all that comes before the checksums, in order, and the cells that it takes."""
    # Wide types go first, so that all are aligned with no gap, which the layout forbids.
    ordered = dict(sorted(arrays.items(), key=lambda item: -item[1].itemsize))
    ordered["padding"] = np.zeros(-sum(a.nbytes for a in arrays.values()) % _CELL, np.uint8)
    data_cells = sum(array.nbytes for array in ordered.values()) // _CELL
    page_count = pages_for(data_cells)
    while True:  # The header lists the checksums, which cover the header.
        header = _header(settings, {**ordered, "checksums": np.empty(page_count, np.uint64)})
        covered = len(header) // _CELL + data_cells
        if pages_for(covered) == page_count:
            return [np.frombuffer(header, np.uint8), *ordered.values()], covered
        page_count = pages_for(covered)


def write_file(path: PathLike, cells: NDArray[np.uint64], allocator: Allocator = IN_MEMORY) -> None:
    with Output(path, Kind.MODEL).open() as file:
        for part in allocator.slices(len(cells)):
            file.write(cells[part].data)


def _header(settings: Mapping[str, Any], arrays: Arrays) -> bytes:
    metadata = {
        "format": "nextword",
        "version": str(FORMAT_VERSION),
        "settings": json.dumps(settings, sort_keys=True, separators=(",", ":")),
    }
    entries: dict[str, Any] = {"__metadata__": metadata}
    offset = 0
    for name, array in arrays.items():
        span = [offset, offset := offset + array.nbytes]
        entries[name] = {
            "dtype": _TYPE_NAMES[array.dtype],
            "shape": array.shape,
            "data_offsets": span,
        }
    text = json.dumps(entries, separators=(",", ":")).encode()
    text += b" " * (-len(text) % _CELL)
    return len(text).to_bytes(_CELL, "little") + text


class ModelFile:
    """The bytes of a model file. Each page is checked when it is first asked for."""

    def __init__(self, content: memoryview | NDArray[Any], name: str) -> None:
        self.name, self.size = name, content.nbytes
        self._content = np.frombuffer(content, np.uint8).data.toreadonly()
        _check_opening(bytes(self._content[:_OPENING]), name)
        self._data_start = _CELL + int.from_bytes(self._content[:_CELL], "little")
        if self._data_start > self.size:
            raise self._incomplete(f"at least {self._data_start:,}")
        with self.reading():
            self._entries = json.loads(bytes(self._content[_CELL : self._data_start]))
            metadata = self._entries.pop("__metadata__")
            self.version = int(metadata["version"])
            if self.version > FORMAT_VERSION:
                raise NextwordError(
                    f"{name} has format version {self.version}, from a newer nextword; this one "
                    f"reads up to version {FORMAT_VERSION}. Upgrade nextword."
                )
            self.pages = self._open_pages()
            check_cells(self.pages, 0, self._data_start // _CELL)
            self.settings: dict[str, Any] = json.loads(metadata["settings"])

    @staticmethod
    def open(path: PathLike) -> "ModelFile":
        try:
            with Path(path).expanduser().open("rb") as file:
                _check_opening(file.read(_OPENING), str(path))
                content = load_content(file)
        except OSError as error:
            cause = error.strerror or "it is not a plain file"
            raise NextwordError(f"Cannot open the model {path}: {cause}.") from error
        return ModelFile(content, str(path))

    def __reduce__(self) -> tuple[Any, ...]:
        return ModelFile, (self.pages.cells, self.name)

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def array(self, name: str, dtype: type[np.generic]) -> NDArray[Any]:
        """Return a checked, read-only view of an array, which must have the type given."""
        with self.reading():
            first, stop = self.span(name)
            check_cells(self.pages, first // _CELL, -(-stop // _CELL))
            if np.dtype(_TYPES[self._entries[name]["dtype"]]) != dtype:
                raise ValueError(name)
            view = np.frombuffer(self._content[first:stop], dtype)
            return view.reshape(self._entries[name]["shape"])

    def span(self, name: str) -> tuple[int, int]:
        """Return the bytes of the file that an array takes, without checking them."""
        first, stop = (self._data_start + int(at) for at in self._entries[name]["data_offsets"])
        if not self._data_start <= first <= stop <= self.size - _CELL * len(self.pages.checked):
            raise ValueError(name)
        return first, stop

    def check(self) -> None:
        """Read the whole file, and raise an error if any of it is damaged."""
        with self.reading():
            check_cells(self.pages, 0, len(self.pages.cells) - len(self.pages.checked))

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Report whatever does not fit the format, within the block, as damage to this file."""
        try:
            yield
        except _MISFITS as error:
            raise DamagedModelError(self.name) from error

    def _open_pages(self) -> Pages:
        table, size = (self._data_start + at for at in self._entries["checksums"]["data_offsets"])
        if size != table + _CELL * pages_for(table // _CELL) or table < self._data_start:
            raise ValueError("checksums")
        if self.size < size:
            raise self._incomplete(f"{size:,}")
        if self.size > size:
            raise ValueError("bytes after the end")
        checked = np.zeros(pages_for(table // _CELL), np.uint8)
        return Pages(np.frombuffer(self._content, np.uint64), checked)

    def _incomplete(self, expected: str) -> NextwordError:
        return NextwordError(
            f"{self.name} is incomplete: it has {self.size:,} of {expected} bytes. "
            "Copy it again, or rebuild it with `nextword train`."
        )


_MISFITS = (
    DamagedModelError,
    ArithmeticError,
    AttributeError,
    LookupError,
    RecursionError,
    TypeError,
    ValueError,
)


def _check_opening(opening: bytes, name: str) -> None:
    if not opening:
        raise NextwordError(f"{name} is empty. Make a model with `nextword train`.")
    if opening[_CELL:] != MODEL_SIGNATURE:
        raise NextwordError(
            f"{name} is not a nextword model. Make one from text with `nextword train`, "
            "or from an ARPA file with `nextword import`."
        )
