"""How packing gets its arrays and walks them, so that a model larger than memory can be written."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

Result = TypeVar("Result")


class Allocator(Protocol):
    """Training's `Workspace` is one, which keeps arrays on disk when memory is short."""

    def zeros(self, count: int, dtype: DTypeLike) -> NDArray[Any]: ...

    def slices(self, count: int) -> Iterator[slice]:
        """Cover `range(count)` with slices that start at multiples of 1024."""

    def stream(self, job: Callable[[int], Result], items: Iterable[int]) -> Iterator[Result]: ...


class InMemory:
    def zeros(self, count: int, dtype: DTypeLike) -> NDArray[Any]:
        return np.zeros(count, dtype)

    def slices(self, count: int) -> Iterator[slice]:
        return iter([slice(0, count)] if count else [])

    def stream(self, job: Callable[[int], Result], items: Iterable[int]) -> Iterator[Result]:
        return map(job, items)


IN_MEMORY = InMemory()
