"""Training the deep model by truncated backpropagation through time.

The text is read in rounds. A round takes `_LANES` stretches from random places and goes through
them side by side, `_STEP_TOKENS` at a step. The softmax of a step is over the words that occur in
it, each less the log of its chance to occur (sampled softmax with the log-Q correction). So a step
touches few word vectors, which row-wise AdaGrad updates; AdamW updates the other weights.
"""

import copy
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from nextword.candidates.deep.lstm import Lstm, Rows
from nextword.training.deep.checkpoint import Checkpoint
from nextword.training.deep.module import LanguageModel, State
from nextword.training.deep.plan import Schedule, Shape

_LANES, _STEP_TOKENS, _STEPS_A_ROUND = 64, 32, 16
_STRETCH = _STEP_TOKENS * _STEPS_A_ROUND
_RATE, _VECTOR_RATE, _BIAS_RATE = 3e-3, 0.055, 0.1
_WARM_UP_STEPS, _DECAYING_SHARE = 20, 0.6
_PACE_FROM_A_START = 0.25
"""Full steps would soon wipe out what a base's network knows."""
_SHARE_FROM_LINE_START = 0.75
"""The other stretches start inside a line, as the window of a long text does."""
_CHECKS, _PATIENCE = 10, 2
_CHECKED_TOKENS = 16_000


class Trainer:
    def __init__(
        self,
        text: Rows,
        line_end: int,
        shape: Shape,
        schedule: Schedule,
        seed: int,
        start: Lstm | None = None,
    ) -> None:
        """`text` holds the row of each token, and `line_end` is the row that ends a line."""
        self._text, self._seed, self._device = text, seed, _best_device()
        self._line_starts = np.flatnonzero(text == line_end)
        self._rounds = max(1, round(schedule.tokens / (_LANES * _STRETCH)))
        counts = sum(np.bincount(part, None, shape.rows) for part in np.array_split(text, 64))
        frequencies = torch.tensor((counts + 0.5) / len(text), dtype=torch.float32)
        torch.manual_seed(seed)
        self.model = LanguageModel(shape, frequencies, schedule.dropout).to(self._device)
        self._pace, first_weights = 1.0, []
        if start:
            self.model.load(start)
            self._pace, first_weights = _PACE_FROM_A_START, [one.codes.data for one in start[:4]]
        chances = -torch.expm1(-frequencies * _LANES * _STEP_TOKENS)
        self._log_chances = chances.log().to(self._device)
        self._optimiser = torch.optim.AdamW(self.model.parameters(), _RATE, (0.9, 0.98), fused=True)
        self._squares = torch.zeros(2, shape.rows, device=self._device)
        """AdaGrad's sums of squared gradients, of each row's vector and of its bias."""
        self._run: dict[str, Any] = {"round": 0, "best": None, "loss": math.inf, "misses": 0}
        self.checkpoint = Checkpoint(
            text.data, repr((shape, schedule, seed)).encode(), *first_weights
        )

    @property
    def tokens_read(self) -> int:
        return self._run["round"] * _LANES * _STRETCH

    def train(self, held_out: Rows, report: Callable[[float], None]) -> Lstm:
        """Return the weights that did best on `held_out`. It stops early if they stop improving."""
        self._resume()
        run, between_checks = self._run, -(-self._rounds // _CHECKS)
        while run["round"] < self._rounds and run["misses"] < _PATIENCE:
            report(run["round"] / self._rounds)
            self._train_round(run["round"])
            run["round"] += 1
            if run["round"] % between_checks == 0 or run["round"] == self._rounds:
                loss = self._loss(held_out)
                run["misses"] = 0 if loss < run["loss"] else run["misses"] + 1
                if not run["misses"] or run["best"] is None:
                    run["loss"], run["best"] = loss, copy.deepcopy(self.model.state_dict())
            if self.checkpoint.is_due:
                self._save()
        report(1)
        self._save()
        self.model.load_state_dict(run["best"])
        return self.model.quantise()

    def _train_round(self, number: int) -> None:
        # Each round has a seed of its own, so a run that is resumed gives the same weights.
        random = np.random.default_rng([self._seed, number])
        torch.manual_seed(int(random.integers(2**62)))
        places = self._starts(number, random) + np.arange(_STRETCH + 1)[:, None]
        tokens = torch.from_numpy(self._text.take(places, mode="wrap").astype(np.int64))
        tokens, state, steps = tokens.to(self._device), None, self._rounds * _STEPS_A_ROUND
        for step in range(_STEPS_A_ROUND):
            done = number * _STEPS_A_ROUND + step
            pace = min((done + 1) / _WARM_UP_STEPS, 1, (steps - done) / (_DECAYING_SHARE * steps))
            state = self._step(
                tokens[step * _STEP_TOKENS :][: _STEP_TOKENS + 1], state, pace * self._pace
            )

    def _starts(self, number: int, random: np.random.Generator) -> np.ndarray:
        """Return where a round's stretches start. Each pass takes every stretch once."""
        stretches = max(1, len(self._text) // _STRETCH)
        passes, places = np.divmod(number * _LANES + np.arange(_LANES), stretches)
        starts = np.empty(_LANES, np.int64)
        for one in np.unique(passes).tolist():
            shuffler = np.random.default_rng([self._seed, one, 1])
            order = shuffler.permutation(stretches) * _STRETCH + shuffler.integers(_STRETCH)
            starts[passes == one] = order[places[passes == one]]
        line_starts = self._line_starts.take(self._line_starts.searchsorted(starts), mode="wrap")
        is_near = abs(line_starts - starts) < _STRETCH // 4
        is_moved = is_near & (random.random(_LANES) < _SHARE_FROM_LINE_START)
        return np.where(is_moved, line_starts, starts)

    def _step(self, tokens: Tensor, state: State | None, pace: float) -> State:
        model = self.model
        rows, local = torch.unique(tokens, return_inverse=True)
        vectors, biases = model.vectors[rows].requires_grad_(), model.biases[rows].requires_grad_()
        with self._fast_arithmetic():
            queries, state = model(functional.embedding(local[:-1], vectors), state)
            corrected = biases - self._log_chances[rows]
            logits = functional.linear(queries.flatten(0, 1), vectors, corrected)
        loss = functional.cross_entropy(logits, local[1:].flatten())
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        self._optimiser.param_groups[0]["lr"] = _RATE * pace
        self._optimiser.step()
        self._optimiser.zero_grad()
        _adagrad(model.vectors, self._squares[0], rows, vectors, _VECTOR_RATE * pace)
        _adagrad(model.biases[:, None], self._squares[1], rows, biases, _BIAS_RATE * pace)
        return state

    @torch.no_grad()
    def _loss(self, text: Rows) -> float:
        """Return the cross-entropy of the start of a text, under the full softmax."""
        model, length = self.model.eval(), min(len(text), _CHECKED_TOKENS) // _LANES
        lanes = text[: _LANES * length].astype(np.int64).reshape(_LANES, length)
        tokens = torch.from_numpy(lanes).T.to(self._device)
        with self._fast_arithmetic():
            queries, _ = model(model.vectors[tokens[:-1]])
            # Autocast converts a tensor that needs gradients once, and any other at each use.
            vectors = model.vectors.detach().requires_grad_()
            losses = [
                functional.cross_entropy(functional.linear(query, vectors, model.biases), following)
                for query, following in zip(queries, tokens[1:], strict=True)
            ]
        model.train()
        return torch.stack(losses).mean().item()

    def _fast_arithmetic(self) -> torch.autocast:
        """Use bfloat16 where the hardware has it. Elsewhere it is far slower than float32."""
        if self._device == "cuda":
            is_fast = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            features = torch.cpu.get_capabilities() if self._device == "cpu" else {}
            is_fast = bool(features.get("avx512_bf16") or features.get("amx_bf16"))
        return torch.autocast(self._device, torch.bfloat16, enabled=is_fast)

    def _save(self) -> None:
        weights, optimiser = self.model.state_dict(), self._optimiser.state_dict()
        self.checkpoint.save(
            {"run": self._run, "model": weights, "optimiser": optimiser, "squares": self._squares}
        )

    def _resume(self) -> None:
        if saved := self.checkpoint.load():
            self._run = saved["run"]
            self.model.load_state_dict(saved["model"])
            self._optimiser.load_state_dict(saved["optimiser"])
            self._squares.copy_(saved["squares"])


@contextmanager
def torch_settings(threads: int) -> Iterator[None]:
    """Use so many threads, and leave the host program's threads and random state as they were."""
    usual = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        with torch.random.fork_rng(), torch.enable_grad():
            yield
    finally:
        torch.set_num_threads(usual)


@torch.no_grad()
def _adagrad(table: Tensor, squares: Tensor, rows: Tensor, used: Tensor, rate: float) -> None:
    """Update the rows of a table, given the copy of them that has their gradients."""
    gradients = used.grad.view(len(rows), -1)
    squares[rows] = sums = squares[rows] + gradients.square().mean(1)
    table[rows] = used.view_as(gradients) - rate * gradients * (sums + 1e-12).rsqrt()[:, None]


def _best_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"
