"""The deep model's forward pass, on 8-bit weights. `training/deep/module.py` trains it.

    x      = norm(vector[word])
    h, c   = LSTM(x, h, c)
    query  = gain * norm(projection(h) + skip * x)
    logit(next word) = vector[next word] . query + its bias

`norm` scales a vector to a root mean square of one.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.kernels import kernel, vector_kernel
from nextword.model.tables import Floats

NORM_EPSILON = 1e-6

Rows = NDArray[np.uint16]
Levels = NDArray[np.int16]

_INPUT_LEVELS = np.float32(4095)
"""Inputs are rounded to so many levels, so that a sum of 4,096 products fits in 32 bits."""
_ONE = np.float32(1)


class Matrix(NamedTuple):
    """Output `i` is `scales[i] * (codes[i] . input) + biases[i]`."""

    codes: NDArray[np.int8]
    scales: Floats
    biases: Floats

    @staticmethod
    def quantise(weights: Floats, biases: Floats | None = None) -> "Matrix":
        scales = np.maximum(np.abs(weights).max(axis=1), 1e-12) / 127
        codes = np.rint(weights / scales[:, None]).astype(np.int8, order="C")
        return Matrix(codes, scales, np.zeros_like(scales) if biases is None else biases)


class Lstm(NamedTuple):
    vectors: Matrix
    """A row for each frequent word and each class of rare ones, as input and as output."""
    from_input: Matrix
    from_hidden: Matrix
    """Both give PyTorch's four gates: input, forget, cell and output."""
    projection: Matrix
    skip: Floats
    gain: Floats

    @property
    def width(self) -> int:
        return len(self.gain)

    @property
    def hidden_size(self) -> int:
        return self.from_hidden.codes.shape[1]

    def has_matching_shapes(self) -> bool:
        """Kernels check no bounds, so a file's arrays are checked before they are used."""
        width, hidden = self.width, self.hidden_size
        shapes = [
            (len(self.vectors.codes), width),
            (4 * hidden, width),
            (4 * hidden, hidden),
            (width, hidden),
        ]
        return self.gain.shape == self.skip.shape == (width,) and all(
            codes.shape == shape and scales.shape == biases.shape == shape[:1] and min(shape) > 0
            for (codes, scales, biases), shape in zip(self[:4], shapes, strict=True)
        )

    def first_state(self) -> Floats:
        """A state is h, c and the query, end to end."""
        return np.zeros(2 * self.hidden_size + self.width, np.float32)


@kernel
def advance(lstm: Lstm, state: Floats, rows: Rows) -> Floats:
    """Return the state after reading some more words, at least one."""
    state, size, width = state.copy(), lstm.from_hidden.codes.shape[1], len(lstm.gain)
    hidden, cell, query = state[:size], state[size : 2 * size], state[2 * size :]
    word, gates = np.empty(width, np.float32), np.empty(4 * size, np.float32)
    levels = np.empty(max(size, width), np.int16)
    for row in rows:
        for part in range(width):
            word[part] = lstm.vectors.codes[row, part] * lstm.vectors.scales[row]
        _normalise(word)
        _clear(gates)
        _add_product(lstm.from_input, word, levels, gates)
        _add_product(lstm.from_hidden, hidden, levels, gates)
        _apply_gates(gates, cell, hidden)

    for part in range(width):
        query[part] = lstm.skip[part] * word[part]
    _add_product(lstm.projection, hidden, levels, query)
    _normalise(query)
    for part in range(width):
        query[part] *= lstm.gain[part]
    return state


@kernel
def logits(vectors: Matrix, state: Floats, first_row: int, end_row: int) -> Floats:
    """Return the logit of each row in a range."""
    levels = np.empty(vectors.codes.shape[1], np.int16)
    step, result = _round(state[-len(levels) :], levels), np.zeros(end_row - first_row, np.float32)
    _add_rows(vectors, first_row, levels, step, result)
    return result


@vector_kernel
def fast_exp(x: np.float32) -> np.float32:
    """Return exp(x / 256) ** 256, the first by its series. Unlike `math.exp`, this vectorises."""
    small = min(max(x, np.float32(-30)), np.float32(30)) * np.float32(1 / 256)
    power = _ONE + small * (_ONE + small * (np.float32(1 / 2) + small * np.float32(1 / 6)))
    for _ in range(8):
        power *= power
    return power


@vector_kernel
def _apply_gates(gates: Floats, cell: Floats, hidden: Floats) -> None:
    size = len(cell)
    inputs, forgets, updates = gates[:size], gates[size : 2 * size], gates[2 * size : 3 * size]
    outputs = gates[3 * size :]
    for unit in range(size):
        update = tanh(updates[unit])
        cell[unit] = sigmoid(forgets[unit]) * cell[unit] + sigmoid(inputs[unit]) * update
    for unit in range(size):
        hidden[unit] = sigmoid(outputs[unit]) * tanh(cell[unit])


@vector_kernel
def sigmoid(x: np.float32) -> np.float32:
    return _ONE / (_ONE + fast_exp(-x))


@vector_kernel
def tanh(x: np.float32) -> np.float32:
    return np.float32(2) * sigmoid(np.float32(2) * x) - _ONE


@vector_kernel
def _add_product(matrix: Matrix, inputs: Floats, scratch: Levels, outputs: Floats) -> None:
    levels = scratch[: len(inputs)]
    _add_rows(matrix, 0, levels, _round(inputs, levels), outputs)


@vector_kernel
def _add_rows(
    matrix: Matrix, first_row: int, levels: Levels, step: np.float32, outputs: Floats
) -> None:
    for place in range(len(outputs)):
        row, total = np.uint64(first_row + place), np.int32(0)
        codes = matrix.codes[row]
        for part in range(len(levels)):
            # Numba would widen the sum to 64 bits, which halves the speed.
            total = np.int32(total + np.int32(codes[part]) * np.int32(levels[part]))
        outputs[place] += np.float32(total) * step * matrix.scales[row] + matrix.biases[row]


@vector_kernel
def _round(inputs: Floats, levels: Levels) -> np.float32:
    """Fill `levels` with whole numbers, and return the step that takes them back to `inputs`."""
    largest = np.float32(1e-12)
    for part in range(len(inputs)):
        largest = max(largest, abs(inputs[part]))
    for part in range(len(inputs)):
        levels[part] = np.int16(np.rint(inputs[part] * (_INPUT_LEVELS / largest)))
    return largest / _INPUT_LEVELS


@vector_kernel
def _normalise(inputs: Floats) -> None:
    squares = np.float32(0)
    for part in range(len(inputs)):
        squares += inputs[part] * inputs[part]
    factor = np.float32(1 / math.sqrt(squares / len(inputs) + NORM_EPSILON))
    for part in range(len(inputs)):
        inputs[part] *= factor


@vector_kernel
def _clear(values: Floats) -> None:
    for place in range(len(values)):
        values[place] = 0
