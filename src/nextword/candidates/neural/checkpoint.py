"""Reading the weights of a published model. They are data only: no code of the model's runs."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.neural.architecture import unsupported

WEIGHT_FILES = "model*.safetensors"

_STORED_AS = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}


class PretrainedWeights:
    """The tensors of a folder's safetensors files, widened to float32 one at a time.

    The safetensors package reads bfloat16 only through torch, hence this reader.
    """

    def __init__(self, folder: Path, name: str) -> None:
        self._name = name
        self._tensors: dict[str, tuple[Path, int, dict[str, Any]]] = {}
        for path in sorted(folder.glob(WEIGHT_FILES)):
            try:
                with path.open("rb") as file:
                    header_size = min(int.from_bytes(file.read(8), "little"), path.stat().st_size)
                    header = dict(json.loads(file.read(header_size)))
            except (OSError, ValueError, TypeError) as error:
                raise unsupported(name, f"{path.name} is damaged") from error
            self._tensors |= {key: (path, 8 + header_size, entry) for key, entry in header.items()}

    def read(self, module: str, *shape: int) -> NDArray[np.float32]:
        key = f"{module}.weight"
        if key not in self._tensors:
            raise unsupported(self._name, f"no {WEIGHT_FILES} file holds {key}")
        path, data_start, entry = self._tensors[key]
        if entry["dtype"] not in _STORED_AS or tuple(entry["shape"]) != shape:
            raise unsupported(self._name, f"{key} is {entry['dtype']} of shape {entry['shape']}")
        count = int(np.prod(shape))
        offset = data_start + entry["data_offsets"][0]
        stored = np.fromfile(path, _STORED_AS[entry["dtype"]], count, offset=offset)
        if len(stored) < count:
            raise unsupported(self._name, f"{path.name} is incomplete")
        if entry["dtype"] == "BF16":  # The upper half of a float32.
            stored = (stored.astype(np.uint32) << 16).view(np.float32)
        return stored.astype(np.float32, copy=False).reshape(shape)
