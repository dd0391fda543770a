"""The small network that turns a word's features into the chance that it is the one."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.ranker.features import FEATURES
from nextword.kernels import kernel, vector_kernel
from nextword.model.file import ModelFile
from nextword.model.tables import Floats
from nextword.simd import rows_of

HIDDEN = 48
_MAX_LOGIT = 30.0
_multiply_add = rows_of(HIDDEN).multiply_add


class Network(NamedTuple):
    """One hidden layer. The last row of each array is its bias."""

    hidden: Floats
    output: Floats

    @staticmethod
    def open(file: ModelFile) -> "Network":
        hidden, output = (file.array(f"ranker.{name}", np.float32) for name in Network._fields)
        fits = (hidden.shape, output.shape) == ((FEATURES + 1, HIDDEN), (HIDDEN + 1,))
        if not (fits and np.isfinite(hidden).all() and np.isfinite(output).all()):
            raise ValueError("ranker")
        return Network(hidden, output)

    @property
    def arrays(self) -> dict[str, Floats]:
        return {f"ranker.{name}": array for name, array in self._asdict().items()}


@kernel
def chances(network: Network, features: Floats) -> NDArray[np.float64]:
    result, layer = np.empty(len(features)), np.empty(HIDDEN, np.float32)
    for place in range(len(features)):
        logit = logit_of(network, features[place], layer)
        result[place] = 1 / (1 + math.exp(min(-logit, _MAX_LOGIT)))
    return result


@vector_kernel
def logit_of(network: Network, row: Floats, layer: Floats) -> float:
    """It leaves the hidden units' inputs in `layer`."""
    _multiply_add(layer, 0, 0, network.hidden[FEATURES])
    for column in range(FEATURES):
        _multiply_add(layer, row[column], network.hidden[column], layer)
    logit = network.output[HIDDEN]
    for unit in range(len(layer)):
        logit += max(layer[unit], np.float32(0)) * network.output[unit]
    return logit
