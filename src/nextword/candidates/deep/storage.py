"""The deep model's arrays in a model file."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.deep.lstm import Lstm, Matrix
from nextword.model.file import ModelFile
from nextword.text.strings import Ids

_MATRICES, _VECTORS = Lstm._fields[:4], Lstm._fields[4:]
_TYPES: dict[str, type[np.generic]] = {"codes": np.int8, "scales": np.float32, "biases": np.float32}


def has_deep_model(file: ModelFile) -> bool:
    return "deep.frequent" in file


def pack_lstm(lstm: Lstm, frequent: Ids) -> dict[str, NDArray[Any]]:
    """`frequent` has the ids of the words with rows of their own, in order."""
    arrays = {"frequent": frequent} | {name: getattr(lstm, name) for name in _VECTORS}
    for name in _MATRICES:
        arrays |= {f"{name}.{part}": array for part, array in getattr(lstm, name)._asdict().items()}
    return {f"deep.{name}": array for name, array in arrays.items()}


def open_lstm(file: ModelFile) -> tuple[Lstm, Ids]:
    def matrix(name: str) -> Matrix:
        return Matrix(*(file.array(f"deep.{name}.{part}", kind) for part, kind in _TYPES.items()))

    with file.reading():
        parts: list[Any] = [*map(matrix, _MATRICES)]
        parts += [file.array(f"deep.{name}", np.float32) for name in _VECTORS]
        lstm, frequent = Lstm(*parts), file.array("deep.frequent", np.uint32)
        floats = [*lstm[4:], *(array for one in parts[:4] for array in one[1:])]
        is_sound = lstm.has_matching_shapes() and all(np.isfinite(one).all() for one in floats)
        is_sorted = frequent.ndim == 1 and (frequent[1:] > frequent[:-1]).all()
        if not (is_sound and is_sorted and len(frequent) + 4 <= len(lstm.vectors.codes) <= 2**16):
            raise ValueError("deep")
    return lstm, frequent
