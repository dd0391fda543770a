"""Updating the deep model from a step's gradients, which are of the sum of its tokens' losses.

A few directions dominate the gradients of a matrix, and of the word vectors. Whitening evens them
out, as in one-sided Shampoo (Gupta, Koren and Singer, 2018), so that the others are learned too.

    matrices          Nesterov momentum, whitened, in steps of a fixed size
    vectors, biases   whitened, then AdaGrad with one rate a row, for the rows that the step used
    the rest          AdamW
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from nextword.training.deep.module import LanguageModel, fast_arithmetic

_MATRIX_STEP, _MATRIX_DECAY, _MOMENTUM = 7e-4, 2e-4, 0.9
_RATE, _VECTOR_RATE, _BIAS_RATE = 3e-3, 0.035, 0.1
_FIRST_SQUARES, _FIRST_SQUARES_FROM_A_START = 0.01, 10.0
"""AdaGrad's first step is as long as its rate, which would wipe out a vector that is known."""
_STEPS_A_WHITENING, _COVARIANCE_KEPT = 16, 0.7
_MATRIX_DAMPING, _VECTOR_DAMPING = 1e-3, 1e-2


class Gradients(NamedTuple):
    rows: Tensor
    vectors: Tensor
    biases: Tensor
    """Both are of those rows alone."""
    parameters: dict[str, Tensor]


class Optimiser:
    def __init__(self, model: LanguageModel, *, has_start: bool) -> None:
        self._model, parameters = model, dict(model.named_parameters())
        self._matrices = {name: one for name, one in parameters.items() if one.ndim == 2}
        self._others = {name: one for name, one in parameters.items() if one.ndim < 2}
        self._adam = torch.optim.AdamW(self._others.values(), _RATE, (0.9, 0.98), fused=True)
        self._kept = {name: torch.zeros_like(matrix) for name, matrix in self._matrices.items()}
        """Each matrix's momentum, and all else that is kept between steps."""
        squares = _FIRST_SQUARES_FROM_A_START if has_start else _FIRST_SQUARES
        for name in ("vectors", "biases"):
            self._kept[name] = torch.full_like(model.biases, squares)

    def jobs(self, parts: Sequence[Gradients], step: int, pace: float) -> list[Callable[[], None]]:
        """Return the updates, which may run side by side. `pace` scales every rate."""
        names = sorted(self._matrices, key=lambda name: -self._matrices[name].numel())
        largest, *others = (partial(self._update_matrix, name) for name in names)
        updates: list[Any] = [largest, self._update_rows, *others, self._update_others]
        return [partial(update, parts, step, pace) for update in updates]

    def state_dict(self) -> dict[str, Any]:
        return {"adam": self._adam.state_dict(), "kept": self._kept}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._adam.load_state_dict(state["adam"])
        self._kept = {
            name: one.to(self._model.biases.device) for name, one in state["kept"].items()
        }

    @torch.no_grad()
    def _update_matrix(self, name: str, parts: Sequence[Gradients], step: int, pace: float) -> None:
        matrix, gradient = self._matrices[name], _total(name, parts)
        gradient.lerp_(self._kept[name].lerp_(gradient, 1 - _MOMENTUM), _MOMENTUM)
        if _is_whitening_due(step):
            self._refresh_whitening(name, gradient, _MATRIX_DAMPING)
        with fast_arithmetic(matrix.device):
            change = (gradient @ self._kept[f"{name} whitening"]).float()
        factor = -pace * _MATRIX_STEP * change.numel() ** 0.5 / (change.norm() + 1e-20)
        matrix.mul_(1 - pace * _MATRIX_DECAY).addcmul_(change, factor)

    @torch.no_grad()
    def _update_rows(self, parts: Sequence[Gradients], step: int, pace: float) -> None:
        if _is_whitening_due(step):
            directions = functional.normalize(torch.cat([part.vectors for part in parts]))
            self._refresh_whitening("vectors", directions, _VECTOR_DAMPING)
        for rows, vectors, biases, _ in parts:
            with fast_arithmetic(rows.device):
                whitened = (vectors @ self._kept["vectors whitening"]).float()
            self._adagrad("vectors", rows, whitened, pace * _VECTOR_RATE)
            self._adagrad("biases", rows, biases[:, None], pace * _BIAS_RATE)

    def _update_others(self, parts: Sequence[Gradients], _: int, pace: float) -> None:
        for name, parameter in self._others.items():
            parameter.grad = _total(name, parts)
        self._adam.param_groups[0]["lr"] = pace * _RATE
        self._adam.step()

    def _adagrad(self, name: str, rows: Tensor, gradients: Tensor, rate: float) -> None:
        table, squares = self._model.get_buffer(name), self._kept[name]
        squares[rows] = sums = squares[rows] + gradients.square().mean(1)
        table.view(len(table), -1).index_add_(0, rows, gradients * (-rate * sums.rsqrt())[:, None])

    def _refresh_whitening(self, name: str, gradients: Tensor, damping: float) -> None:
        """whitening = (covariance of the columns, scaled to a mean of 1, + damping) ** -0.5"""
        covariance = gradients.T @ gradients
        covariance /= covariance.trace() + 1e-30
        covariance += _COVARIANCE_KEPT * self._kept.get(f"{name} covariance", 0)
        self._kept[f"{name} covariance"] = covariance
        values, basis = torch.linalg.eigh(covariance.cpu())  # Apple's GPUs lack it.
        factors = (values.clamp(min=0) / (values.mean() + 1e-30) + damping).rsqrt()
        self._kept[f"{name} whitening"] = (basis * factors @ basis.T).to(covariance.device)


def _is_whitening_due(step: int) -> bool:
    return step < _STEPS_A_WHITENING // 2 or step % _STEPS_A_WHITENING == 0


def _total(name: str, parts: Sequence[Gradients]) -> Tensor:
    first, *others = (part.parameters[name] for part in parts)
    return sum(others, first).contiguous()
