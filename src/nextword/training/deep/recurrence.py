"""An LSTM layer for CPUs with bfloat16, about twice as fast in training as PyTorch's own.

PyTorch does the matrix products. Between them, one kernel a step does all that is elementwise.
"""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from nextword.candidates.deep.lstm import sigmoid, tanh
from nextword.kernels import kernel, vector_kernel
from nextword.model.tables import Floats

Bits = NDArray[np.uint16]
"""Numbers in bfloat16, which is the upper half of a float32. NumPy has no such type."""

_ONE = np.float32(1)


class Recurrence(torch.autograd.Function):
    """Takes inputs by time and text, the state, and the weights as `nn.LSTM` has them."""

    @staticmethod
    def forward(context: Any, inputs: Tensor, *rest: Tensor) -> tuple[Tensor, Tensor]:
        """Return every hidden state, and the last cell."""
        hidden, cell, from_input, from_hidden, biases = rest
        (steps, lanes, width), size = inputs.shape, hidden.shape[1]
        weights = torch.cat([from_input.bfloat16(), from_hidden.bfloat16()], 1)
        # A step's input and the hidden state before it lie side by side, for one product.
        joined = weights.new_empty(steps + 1, lanes, width + size)
        gates, cells = (
            weights.new_empty(steps, lanes, 4 * size),
            torch.empty(steps + 1, lanes, size),
        )
        joined[:-1, :, :width], joined[0, :, width:], cells[0] = inputs, hidden, cell
        arrays = _bits(gates), cells.numpy(), _bits(joined), biases.detach().numpy()
        for step in range(steps):
            torch.mm(joined[step], weights.T, out=gates[step])
            _step_forward(step, *arrays)
        context.kept = weights, joined, gates, cells
        last_cell = cells[-1].clone()
        context.mark_non_differentiable(last_cell)
        return joined[1:, :, width:].contiguous(), last_cell

    @staticmethod
    def backward(context: Any, *slopes: Tensor) -> tuple[Tensor | None, ...]:
        """A slope is the gradient of the loss. Those of the gates take the gates' place."""
        weights, joined, gates, cells = context.kept
        del context.kept
        width = joined.shape[2] - cells.shape[2]
        of_joined, of_biases = torch.zeros_like(joined), np.zeros(len(weights), np.float32)
        arrays = _bits(gates), cells.numpy(), _bits(of_joined), _bits(slopes[0].contiguous())
        of_cell = np.zeros(cells.shape[1:], np.float32)
        for step in reversed(range(len(gates))):
            _step_backward(step, *arrays, of_cell, of_biases)
            torch.mm(gates[step], weights, out=of_joined[step])
        of_weights = gates.flatten(0, 1).T @ joined[:-1].flatten(0, 1)
        of_matrices = of_weights[:, :width], of_weights[:, width:]
        return of_joined[:-1, :, :width], None, None, *of_matrices, torch.from_numpy(of_biases)


def _bits(tensor: Tensor) -> Bits:
    return tensor.view(torch.uint16).numpy()


@kernel
def _step_forward(step: int, gates: Bits, cells: Floats, joined: Bits, biases: Floats) -> None:
    size, opened = cells.shape[2], np.empty(len(biases), np.float32)
    for lane in range(gates.shape[1]):
        _open_gates(gates[step, lane], biases, opened)
        _update(opened, cells[step, lane], cells[step + 1, lane], joined[step + 1, lane, -size:])


@vector_kernel
def _open_gates(gates: Bits, biases: Floats, opened: Floats) -> None:
    """Replace each gate by its sigmoid. For the update, tanh(x) is 2 * sigmoid(2x) - 1."""
    size = len(gates) // 4
    for unit in range(len(gates)):
        factor = np.float32(2 if 2 * size <= unit < 3 * size else 1)
        value = sigmoid(factor * (_widen(gates[unit]) + biases[unit]))
        opened[unit] = factor * value - (factor - _ONE)
        gates[unit] = _narrow(opened[unit])


@vector_kernel
def _update(gates: Floats, old_cell: Floats, cell: Floats, hidden: Bits) -> None:
    size = len(cell)
    forgets, updates, outputs = gates[size:], gates[2 * size :], gates[3 * size :]
    for unit in range(size):
        cell[unit] = forgets[unit] * old_cell[unit] + gates[unit] * updates[unit]
        hidden[unit] = _narrow(outputs[unit] * tanh(cell[unit]))


@kernel
def _step_backward(
    step: int,
    gates: Bits,
    cells: Floats,
    of_joined: Bits,
    of_output: Bits,
    of_cell: Floats,
    of_biases: Floats,
) -> None:
    size, work = cells.shape[2], np.empty((5, cells.shape[2]), np.float32)
    for lane in range(gates.shape[1]):
        _load(gates[step, lane], of_joined[step + 1, lane, -size:], of_output[step, lane], work)
        _differentiate(work, cells[step, lane], cells[step + 1, lane], of_cell[lane])
        _store(work, gates[step, lane], of_biases)


@vector_kernel
def _load(gates: Bits, of_next: Bits, of_output: Bits, work: Floats) -> None:
    """`work` gets a row for each gate, and one for the slope of the hidden state."""
    size = len(of_next)
    for gate in range(4):
        own, row = gates[gate * size :], work[gate]
        for unit in range(size):
            row[unit] = _widen(own[unit])
    for unit in range(size):
        work[4, unit] = _widen(of_next[unit]) + _widen(of_output[unit])


@vector_kernel
def _differentiate(work: Floats, old_cell: Floats, cell: Floats, of_cell: Floats) -> None:
    # Loops over few arrays each, since Numba vectorises no loop over many.
    inputs, forgets, updates, outputs, of_hidden = work[0], work[1], work[2], work[3], work[4]
    for unit in range(len(cell)):
        squashed, output = tanh(cell[unit]), outputs[unit]
        of_cell[unit] += of_hidden[unit] * output * (_ONE - squashed * squashed)
        outputs[unit] = of_hidden[unit] * squashed * output * (_ONE - output)
    for unit in range(len(cell)):
        let_in, update = inputs[unit], updates[unit]
        inputs[unit] = of_cell[unit] * update * let_in * (_ONE - let_in)
        updates[unit] = of_cell[unit] * let_in * (_ONE - update * update)
    for unit in range(len(cell)):
        of_cell[unit] *= forgets[unit]
        forgets[unit] = of_cell[unit] * old_cell[unit] * (_ONE - forgets[unit])


@vector_kernel
def _store(work: Floats, gates: Bits, of_biases: Floats) -> None:
    size = work.shape[1]
    for gate in range(4):
        own, sums, row = gates[gate * size :], of_biases[gate * size :], work[gate]
        for unit in range(size):
            own[unit] = _narrow(row[unit])
            sums[unit] += row[unit]


@vector_kernel
def _widen(bits: np.uint16) -> np.float32:
    return np.uint32(np.uint32(bits) << 16).view(np.float32)


@vector_kernel
def _narrow(value: np.float32) -> np.uint16:
    return np.uint16(np.uint32(np.float32(value).view(np.uint32) + 0x8000) >> 16)
