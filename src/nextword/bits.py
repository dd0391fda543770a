"""Integers of any width, packed end to end into 64-bit cells, lowest bits first."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword.kernels import inner_kernel, kernel

Cells = NDArray[np.uint64]


def width_for(largest: int) -> int:
    return max(1, int(largest).bit_length())


def cells_for(count: int, width: int) -> int:
    """Return the cells that `count` values need, with the spare one that `read_bits` touches."""
    return -(-count * width // 64) + 1


@kernel
def unpack(cells: Cells, first: int, count: int, width: int) -> NDArray[np.int64]:
    values = np.empty(count, np.int64)
    for index in range(count):
        values[index] = read_bits(cells, (first + index) * width, width)
    return values


@inner_kernel
def read_bits(cells: Cells, position: int, width: int) -> int:
    """Return the `width` bits, at most 63, that start at bit `position`."""
    cell, shift, one = np.uint64(position >> 6), np.uint64(position & 63), np.uint64(1)
    low = cells[cell] >> shift
    high = cells[cell + one] << one << (np.uint64(63) - shift)
    return np.int64((low | high) & ((one << np.uint64(width)) - one))  # type: ignore[return-value]


@inner_kernel
def count_ones(bits: int) -> int:
    # LLVM compiles this loop to one instruction.
    ones = 0
    while bits:
        bits &= bits - 1
        ones += 1
    return ones


@kernel
def pack_into(cells: Cells, first: int, values: NDArray[np.integer[Any]], width: int) -> None:
    """Pack values after the `first` that `cells` already hold."""
    cell, used = divmod(first * width, 64)
    pending = cells[cell]
    for value in values:
        pending |= np.uint64(value) << np.uint64(used)
        used += width
        if used >= 64:
            cells[cell] = pending
            cell += 1
            used -= 64
            pending = np.uint64(value) >> np.uint64(width - used)
    cells[cell] = pending
