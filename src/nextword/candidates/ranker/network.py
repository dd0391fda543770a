"""The small network that turns a word's features into the chance that it is the one."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.ranker.features import FEATURES
from nextword.kernels import kernel, vector_kernel
from nextword.model.file import ModelFile
from nextword.model.tables import Floats

HIDDEN = 48
_MAX_LOGIT = 30.0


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
        logit = _logit(network, features[place], layer)
        result[place] = 1 / (1 + math.exp(min(-logit, _MAX_LOGIT)))
    return result


@vector_kernel
def _logit(network: Network, row: Floats, layer: Floats) -> float:
    weights = network.hidden[FEATURES]
    for unit in range(HIDDEN):
        layer[unit] = weights[unit]
    for column in range(FEATURES):
        weights, value = network.hidden[column], row[column]
        for unit in range(HIDDEN):
            layer[unit] += value * weights[unit]
    logit = network.output[HIDDEN]
    for unit in range(HIDDEN):
        logit += max(layer[unit], np.float32(0)) * network.output[unit]
    return logit
