"""The deep model in PyTorch. `candidates/deep/lstm.py` states its formulas and runs it."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from nextword.candidates.deep.lstm import NORM_EPSILON, Lstm, Matrix
from nextword.model.tables import Floats
from nextword.training.deep.plan import Shape

State = tuple[Tensor, Tensor]

_FIRST_SPREAD = 0.05
_FIRST_SKIP = 0.3
_HIDDEN_GAIN = 4.0
"""An LSTM's outputs are small beside the normalised input that joins them."""


class LanguageModel(nn.Module):
    vectors: Tensor
    biases: Tensor

    def __init__(self, shape: Shape, frequencies: Tensor, dropout: float = 0.0) -> None:
        super().__init__()
        # Not parameters: a step touches few of their rows, and the trainer updates only those.
        self.register_buffer("vectors", _FIRST_SPREAD * torch.randn(shape.rows, shape.width))
        self.register_buffer("biases", frequencies.log())
        self.lstm = nn.LSTM(shape.width, shape.hidden)
        self.projection = nn.Linear(shape.hidden, shape.width, bias=False)
        self.skip = nn.Parameter(torch.full((shape.width,), _FIRST_SKIP))
        self.gain = nn.Parameter(torch.ones(shape.width))
        self.dropout = nn.Dropout(dropout)

    def forward(self, vectors: Tensor, state: State | None = None) -> tuple[Tensor, State]:
        """Take word vectors by time and text. Return the query after each, and the last state."""
        inputs = self.dropout(_norm(vectors))
        hidden, (last_hidden, last_cell) = self.lstm(inputs, state)
        summary = _HIDDEN_GAIN * self.projection(self.dropout(hidden)) + self.skip * inputs
        return self.gain * self.dropout(_norm(summary)), (last_hidden.detach(), last_cell.detach())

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


def _norm(values: Tensor) -> Tensor:
    return functional.rms_norm(values, values.shape[-1:], eps=NORM_EPSILON)


def _array(tensor: Tensor) -> Floats:
    return tensor.detach().cpu().numpy().copy()
