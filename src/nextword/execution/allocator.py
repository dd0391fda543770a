"""How packing gets its arrays and walks them, so that a model larger than memory can be written."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

Result = TypeVar("Result")


class Allocator:
    """Keeps all in memory. Training's `Workspace` extends it to use the disk and threads."""

    def zeros(self, count: int, dtype: DTypeLike) -> NDArray[Any]:
        return np.zeros(count, dtype)

    def slices(self, count: int) -> Iterator[slice]:
        """Cover `range(count)` with slices that start at multiples of 1024."""
        return iter([slice(0, count)] if count else [])

    def stream(self, job: Callable[[int], Result], items: Iterable[int]) -> Iterator[Result]:
        return map(job, items)


IN_MEMORY = Allocator()
