"""The deep model in PyTorch. `candidates/deep/lstm.py` states its formulas and runs it."""

from functools import cache

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from nextword.candidates.deep.lstm import NORM_EPSILON, Lstm, Matrix
from nextword.model.tables import Floats
from nextword.training.deep.plan import Shape
from nextword.training.deep.recurrence import Recurrence

State = tuple[Tensor, Tensor]
Masks = tuple[Tensor, ...]

_FIRST_SPREAD = 0.015
_FIRST_SKIP = 0.3
_HIDDEN_GAIN = 4.0
"""An LSTM's outputs are small beside the normalised input that joins them."""


class LanguageModel(nn.Module):
    vectors: Tensor
    biases: Tensor

    def __init__(self, shape: Shape, frequencies: Tensor) -> None:
        super().__init__()
        # Not parameters: a step touches few of their rows, and the trainer updates only those.
        self.register_buffer("vectors", _FIRST_SPREAD * torch.randn(shape.rows, shape.width))
        self.register_buffer("biases", frequencies.log())
        self.lstm = nn.LSTM(shape.width, shape.hidden)
        self.projection = nn.Linear(shape.hidden, shape.width, bias=False)
        self.skip = nn.Parameter(torch.full((shape.width,), _FIRST_SKIP))
        self.gain = nn.Parameter(torch.ones(shape.width))

    def forward(
        self, vectors: Tensor, state: State | None = None, masks: Masks | None = None
    ) -> tuple[Tensor, State]:
        """Take word vectors by time and lane. Return the query after each, and the last state."""
        inputs = _norm(vectors) * masks[0] if masks else _norm(vectors)
        hidden, state = self._recur(inputs, state)
        projected = self.projection(hidden * masks[1].to(hidden.dtype) if masks else hidden)
        return self.gain * _norm(
            torch.add(self.skip * inputs, projected, alpha=_HIDDEN_GAIN)
        ), state

    def draw_masks(self, lanes: int, dropout: float, random: np.random.Generator) -> Masks | None:
        """Return dropout for the inputs and the hidden states, the same at each time."""
        sizes = [self.lstm.input_size, self.lstm.hidden_size]
        kept = (random.random((lanes, sum(sizes))) >= dropout) / (1 - dropout)
        return torch.tensor(kept).to(self.gain).split(sizes, 1) if dropout else None

    def _recur(self, inputs: Tensor, state: State | None) -> tuple[Tensor, State]:
        if not torch.is_autocast_enabled("cpu"):
            hidden, (last_hidden, cell) = self.lstm(inputs, state)
            return hidden, (last_hidden.detach(), cell.detach())
        from_input, from_hidden, *biases = self.lstm.parameters()
        state = state or (torch.zeros(inputs.shape[1], self.lstm.hidden_size),) * 2
        hidden, cell = Recurrence.apply(inputs, *state, from_input, from_hidden, sum(biases))
        return hidden, (hidden[-1].detach(), cell)

    @torch.no_grad()
    def load(self, lstm: Lstm) -> None:
        """Undo `quantise`, as far as 8 bits allow."""
        vectors, from_input, from_hidden, projection = (
            codes * scales[:, None] for codes, scales, _ in lstm[:4]
        )
        arrays = {
            "vectors": vectors,
            "biases": lstm.vectors.biases,
            "lstm.weight_ih_l0": from_input,
            "lstm.weight_hh_l0": from_hidden,
            "lstm.bias_ih_l0": lstm.from_input.biases,
            "lstm.bias_hh_l0": lstm.from_hidden.biases,
            "projection.weight": projection / _HIDDEN_GAIN,
            "skip": lstm.skip,
            "gain": lstm.gain,
        }
        self.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})

    def quantise(self) -> Lstm:
        lstm = dict(self.lstm.named_parameters())
        gate_biases = lstm["bias_ih_l0"] + lstm["bias_hh_l0"]
        return Lstm(
            vectors=Matrix.quantise(_array(self.vectors), _array(self.biases)),
            from_input=Matrix.quantise(_array(lstm["weight_ih_l0"]), _array(gate_biases)),
            from_hidden=Matrix.quantise(_array(lstm["weight_hh_l0"])),
            projection=Matrix.quantise(_array(_HIDDEN_GAIN * self.projection.weight)),
            skip=_array(self.skip),
            gain=_array(self.gain),
        )


def fast_arithmetic(device: torch.device) -> torch.autocast:
    """Use bfloat16 where the hardware has it. Elsewhere it is far slower than float32."""
    return torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device.type))


@cache
def _has_bfloat16(device: str) -> bool:
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    features = torch.cpu.get_capabilities() if device == "cpu" else {}
    return bool(features.get("avx512_bf16") or features.get("amx_bf16"))


def _norm(values: Tensor) -> Tensor:
    return functional.rms_norm(values, values.shape[-1:], eps=NORM_EPSILON)


def _array(tensor: Tensor) -> Floats:
    return tensor.detach().cpu().numpy().copy()
