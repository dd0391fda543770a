"""Checksums of a model file's pages, each checked when it is first read."""

from typing import NamedTuple

import numpy as np

from nextword.bits import Cells
from nextword.errors import NextwordError
from nextword.kernels import inner_kernel, kernel
from nextword.text.characters import Bytes

PAGE_CELLS = 4096
_ODD = np.uint64(0x9E3779B97F4A7C15)


class DamagedModelError(NextwordError):
    def __init__(self, name: str = "The model file") -> None:
        super().__init__(name)

    def __str__(self) -> str:
        return f"{self.args[0]} is damaged. Copy it again, or rebuild it with `nextword train`."


class Pages(NamedTuple):
    cells: Cells
    """The whole file, which ends with one checksum for each page before."""
    checked: Bytes


def pages_for(cells: int) -> int:
    return -(-cells // PAGE_CELLS)


@kernel
def fill_checksums(pages: Pages, first: int, stop: int) -> None:
    """Write the checksums of the pages that start in the cells from `first` up to `stop`."""
    table = len(pages.cells) - len(pages.checked)
    for page in range(-(-first // PAGE_CELLS), -(-min(stop, table) // PAGE_CELLS)):
        pages.cells[table + page] = _checksum(pages, page)


@kernel
def check_cells(pages: Pages, first: int, stop: int) -> None:
    check_bits(pages, 64 * first, 64 * stop)


@inner_kernel
def check_bits(pages: Pages, first: int, stop: int) -> None:
    """Raise `DamagedModelError` unless the bits from `first` up to `stop` are as written."""
    for page in range(first // (64 * PAGE_CELLS), (stop - 1) // (64 * PAGE_CELLS) + 1):
        if not pages.checked[page]:
            if _checksum(pages, page) != pages.cells[page - len(pages.checked)]:
                raise DamagedModelError
            pages.checked[page] = True


@inner_kernel
def _checksum(pages: Pages, page: int) -> np.uint64:
    # Each step is invertible, so a change to any one cell always changes the checksum.
    stop = min((page + 1) * PAGE_CELLS, len(pages.cells) - len(pages.checked))
    checksum = np.uint64(page + 1)
    for cell in range(page * PAGE_CELLS, stop):
        checksum = (checksum ^ pages.cells[np.uint64(cell)]) * _ODD
        checksum ^= checksum >> np.uint64(32)
    return checksum
