"""SmolLM2 for large batches on one core: 8-bit matrix products, with kernels for the rest.

Typing needs one token at a time, which `candidates/neural` does. Sampling millions of words needs
the most tokens a second, and here nearly all of the time goes into the products.
"""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file
from torch import Tensor

from nextword.candidates.deep.lstm import fast_exp
from nextword.kernels import kernel, vector_kernel
from nextword.model.tables import Floats
from starter.attention import HEAD, MAX_POSITIONS, Ints, attend

Codes = NDArray[np.int8]
Sums = NDArray[np.int32]

_MIXED_PARTS = 16
_NORM_EPSILON = 1e-5


class _Product(NamedTuple):
    codes: Tensor
    scales: Floats

    @staticmethod
    def of(weights: Tensor) -> "_Product":
        scales = weights.abs().amax(1) / 127
        return _Product((weights / scales[:, None]).round().to(torch.int8).T, scales.numpy())

    def __call__(self, codes: Codes) -> Sums:
        return torch._int_mm(torch.from_numpy(codes), self.codes).numpy()


class Teacher:
    def __init__(self, folder: Path, outputs: Ints, slots: int) -> None:
        """It gives the logits of the tokens in `outputs`, and remembers `slots` tokens."""
        config = json.loads((folder / "config.json").read_bytes())
        stored = load_file(folder / "model.safetensors")

        def weights(*names: str) -> Tensor:
            return torch.cat([stored[f"model.{name}.weight"] for name in names]).float()

        # A few coordinates are far larger than the others, which 8 bits cannot hold. Turning the
        # space spreads them out, and changes no result since the weights are turned to match.
        vectors, width = weights("embed_tokens"), config["hidden_size"]
        chance = torch.Generator().manual_seed(0)
        turn = torch.linalg.qr(torch.randn(width, width, generator=chance))[0]
        self._vectors, self._layers = (vectors @ turn).numpy(), []
        for number in range(config["num_hidden_layers"]):
            layer = f"layers.{number}"
            attention = weights(*(f"{layer}.self_attn.{part}_proj" for part in "qkv"))
            gated = weights(f"{layer}.mlp.gate_proj", f"{layer}.mlp.up_proj")
            down = weights(f"{layer}.mlp.down_proj")
            _mix_rows(down.numpy())
            matrices = (
                attention * weights(f"{layer}.input_layernorm") @ turn,
                turn.T @ weights(f"{layer}.self_attn.o_proj"),
                gated * weights(f"{layer}.post_attention_layernorm") @ turn,
                turn.T @ down / _MIXED_PARTS,
            )
            self._layers.append([_Product.of(matrix) for matrix in matrices])
        # What all outputs share adds the same to each logit, and would only use up bits.
        head = vectors[outputs] - vectors[outputs].mean(0)
        self._head = _Product.of(head * weights("norm") @ turn)
        frequencies = config["rope_theta"] ** -(np.arange(0, HEAD, 2) / HEAD)
        angles = np.arange(MAX_POSITIONS)[:, None] * frequencies
        self._rotations = np.stack([np.cos(angles), np.sin(angles)], 1).astype(np.float32)
        shape = len(self._layers), slots, config["num_key_value_heads"], 2, HEAD
        self._memory = np.zeros(shape, np.uint16)

    def read(self, tokens: Ints, positions: Ints, slots: Ints) -> Floats:
        """Return each token's last hidden state.

        `slots[i]` lists where the tokens of its text are kept, itself at `positions[i]`.
        """
        hidden = self._vectors[tokens]
        for memory, (attention, merge, gated, down) in zip(self._memory, self._layers, strict=True):
            codes, steps = _normalised(hidden)
            heads = _scaled(attention(codes), steps, attention.scales)
            heads = heads.reshape(len(tokens), -1, HEAD)
            means = attend(heads, positions, slots, self._rotations, memory)
            codes, steps = _rounded(means.reshape(len(tokens), -1))
            _add(merge(codes), steps, merge.scales, hidden)
            codes, steps = _normalised(hidden)
            codes, steps = _gate(gated(codes), steps, gated.scales)
            _add(down(codes), steps, down.scales, hidden)
        return hidden

    def logits(self, hidden: Floats) -> Floats:
        codes, steps = _normalised(hidden)
        return _scaled(self._head(codes), steps, self._head.scales)


@vector_kernel
def _round(values: Floats, codes: Codes) -> np.float32:
    # Without their signs, floats are ordered as their bits are, and this search vectorises.
    bits, largest = values.view(np.int32), np.int32(1 << 23)
    for part in range(len(bits)):
        largest = max(largest, np.int32(bits[part] & np.int32(0x7FFFFFFF)))
    step = np.int32(largest).view(np.float32) / np.float32(127)
    inverse = np.float32(1) / step
    for part in range(len(values)):
        codes[part] = np.int8(np.int32(np.rint(values[part] * inverse)))
    return step


def _normalised(hidden: Floats) -> tuple[Codes, Floats]:
    codes, steps = _rounded(hidden)
    return codes, steps / np.sqrt(np.vecdot(hidden, hidden) / hidden.shape[1] + _NORM_EPSILON)


@kernel
def _scaled(sums: Sums, steps: Floats, scales: Floats) -> Floats:
    """The result takes the place of `sums`."""
    values = sums.view(np.float32)
    for row in range(len(sums)):
        own, step = values[row], steps[row]
        for part in range(len(scales)):
            own[part] = np.float32(np.float32(own[part]).view(np.int32)) * step * scales[part]
    return values


@kernel
def _add(sums: Sums, steps: Floats, scales: Floats, hidden: Floats) -> None:
    for row in range(len(sums)):
        own, total, step = sums[row], hidden[row], steps[row]
        for part in range(len(scales)):
            total[part] += np.float32(own[part]) * step * scales[part]


@kernel
def _gate(sums: Sums, steps: Floats, scales: Floats) -> tuple[Codes, Floats]:
    size = len(scales) // 2
    codes, values = np.empty((len(sums), size), np.int8), np.empty(size, np.float32)
    gate_scales, up_scales = scales[:size], scales[size:]
    for row in range(len(sums)):
        gates, ups, step = sums[row, :size], sums[row, size:], steps[row]
        for part in range(size):
            gate = np.float32(gates[part]) * step * gate_scales[part]
            up = np.float32(ups[part]) * step * up_scales[part]
            values[part] = up * gate / (np.float32(1) + fast_exp(-gate))
        _mix(values)
        steps[row] = _round(values, codes[row])
    return codes, steps


@kernel
def _mix_rows(matrix: Floats) -> None:
    for row in range(len(matrix)):
        _mix(matrix[row])


@vector_kernel
def _mix(values: Floats) -> None:
    """A Walsh-Hadamard transform among equal parts, which spreads out the large values."""
    length = len(values) // 2
    while length >= len(values) // _MIXED_PARTS:
        for first in range(0, len(values), 2 * length):
            left, right = values[first : first + length], values[first + length :]
            for part in range(length):
                left[part], right[part] = left[part] + right[part], left[part] - right[part]
        length //= 2


@kernel
def _rounded(values: Floats) -> tuple[Codes, Floats]:
    codes, steps = np.empty(values.shape, np.int8), np.empty(len(values), np.float32)
    for row in range(len(values)):
        steps[row] = _round(values[row], codes[row])
    return codes, steps
