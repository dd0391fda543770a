"""Training the deep model by truncated backpropagation through time.

The text is read in rounds. A round takes stretches from random places, one for each lane, and goes
through them side by side, `_STEP_TOKENS` at a step. The lanes form two parts, which two threads can
work on without waiting for each other at every product.
"""

import copy
import math
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from operator import call
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from nextword.candidates.deep.lstm import Lstm, Rows
from nextword.training.deep.checkpoint import Checkpoint
from nextword.training.deep.module import LanguageModel, State, fast_arithmetic
from nextword.training.deep.optimiser import Gradients, Optimiser
from nextword.training.deep.plan import Schedule, Shape
from nextword.training.deep.text import Sample, TrainingText

_PARTS, _STEP_TOKENS, _STEPS_A_ROUND = 2, 32, 16
_STRETCH = _STEP_TOKENS * _STEPS_A_ROUND
_WARM_UP_STEPS, _DECAYING_SHARE = 20, 0.7
_CHECKS, _PATIENCE = 10, 2
_CHECKED_TOKENS, _CHECKED_LANES = 16_000, 64


class Trainer:
    def __init__(
        self,
        text: TrainingText,
        shape: Shape,
        schedule: Schedule,
        seed: int,
        start: Lstm | None = None,
    ) -> None:
        self._text, self._schedule, self._seed = text, schedule, seed
        self._device = _best_device()
        self._rounds = max(1, round(schedule.tokens / (schedule.lanes * _STRETCH)))
        with torch.random.fork_rng():
            torch.manual_seed(seed)
            self.model = LanguageModel(shape, torch.tensor(text.frequencies)).to(self._device)
        if start:
            self.model.load(start)
        self._optimiser = Optimiser(self.model, has_start=bool(start))
        self._run: dict[str, Any] = {"round": 0, "best": None, "loss": math.inf, "misses": 0}
        first_weights = [matrix.codes.data for matrix in start[:4]] if start else []
        self.checkpoint = Checkpoint(
            text.rows.data, repr((shape, schedule, seed)).encode(), *first_weights
        )

    @property
    def tokens_read(self) -> int:
        return self._run["round"] * self._schedule.lanes * _STRETCH

    def train(self, held_out: Rows, threads: int, report: Callable[[float], None]) -> Lstm:
        """Return the weights that did best on `held_out`. It stops early if they stop improving."""
        self._resume()
        run, between_checks = self._run, -(-self._rounds // _CHECKS)
        with _workers(threads) as workers:
            while run["round"] < self._rounds and run["misses"] < _PATIENCE:
                report(run["round"] / self._rounds)
                self._train_round(run["round"], workers)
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

    def _train_round(self, number: int, workers: Executor) -> None:
        # Each part of each round has a seed of its own, so that neither threads nor an
        # interruption change the weights.
        starts = self._text.starts(number, self._schedule.lanes, _STRETCH, self._seed)
        parts = [
            self._read(own, np.random.default_rng([self._seed, number, part]))
            for part, own in enumerate(np.split(starts, _PARTS))
        ]
        steps = self._rounds * _STEPS_A_ROUND
        for step in range(number * _STEPS_A_ROUND, (number + 1) * _STEPS_A_ROUND):
            pace = min((step + 1) / _WARM_UP_STEPS, 1, (steps - step) / (_DECAYING_SHARE * steps))
            gradients = list(workers.map(next, parts))
            jobs = self._optimiser.jobs(gradients, step, pace * self._schedule.pace)
            list(workers.map(call, jobs))

    def _read(self, starts: np.ndarray, random: np.random.Generator) -> Iterator[Gradients]:
        """Yield the gradients of each step through some stretches."""
        state = None
        for first in range(0, _STRETCH, _STEP_TOKENS):
            places = starts + np.arange(first, first + _STEP_TOKENS + 1)[:, None]
            gradients, state = self._differentiate(self._text.sample(places, random), state, random)
            yield gradients

    def _differentiate(
        self, sample: Sample, state: State | None, random: np.random.Generator
    ) -> tuple[Gradients, State]:
        model, on_device = self.model, partial(torch.as_tensor, device=self._device)
        rows, log_chances, inputs, targets, weights = map(on_device, sample)
        vectors, biases = model.vectors[rows].requires_grad_(), model.biases[rows].requires_grad_()
        masks = model.draw_masks(inputs.shape[1], self._schedule.dropout, random)
        with fast_arithmetic(self._device):
            queries, state = model(functional.embedding(inputs, vectors), state, masks)
            logits = functional.linear(queries.flatten(0, 1), vectors, biases - log_chances)
        # The gradient of the cross-entropy, which is quicker than working out the loss first.
        errors = logits.detach().softmax(1).mul_(weights.sum(1, keepdim=True).to(logits.dtype))
        places = targets + len(rows) * torch.arange(len(errors), device=self._device)[:, None]
        errors.view(-1).index_add_(0, places.flatten(), -weights.flatten().to(errors.dtype))
        names, parameters = zip(*model.named_parameters(), strict=True)
        of_vectors, of_biases, *of_parameters = torch.autograd.grad(
            logits, (vectors, biases, *parameters), errors
        )
        named = dict(zip(names, of_parameters, strict=True))
        return Gradients(rows, of_vectors, of_biases, named), state

    @torch.no_grad()
    def _loss(self, text: Rows) -> float:
        """Return the cross-entropy of the start of a text, under the full softmax."""
        model, length = self.model, min(len(text), _CHECKED_TOKENS) // _CHECKED_LANES
        lanes = text[: _CHECKED_LANES * length].astype(np.int64).reshape(_CHECKED_LANES, length)
        tokens = torch.from_numpy(lanes).T.to(self._device)
        with fast_arithmetic(self._device):
            queries, _ = model(model.vectors[tokens[:-1]])
            # Autocast converts a tensor that needs gradients once, and any other at each use.
            vectors = model.vectors.detach().requires_grad_()
            losses = [
                functional.cross_entropy(functional.linear(query, vectors, model.biases), following)
                for query, following in zip(queries, tokens[1:], strict=True)
            ]
        return torch.stack(losses).mean().item()

    def _save(self) -> None:
        weights, optimiser = self.model.state_dict(), self._optimiser.state_dict()
        self.checkpoint.save({"run": self._run, "model": weights, "optimiser": optimiser})

    def _resume(self) -> None:
        if saved := self.checkpoint.load():
            self._run = saved["run"]
            self.model.load_state_dict(saved["model"])
            self._optimiser.load_state_dict(saved["optimiser"])


@contextmanager
def _workers(threads: int) -> Iterator[Executor]:
    """Share the threads among the parts, and leave the host program's setting as it was."""
    usual = torch.get_num_threads()
    torch.set_num_threads(max(1, threads // _PARTS))
    try:
        with ThreadPoolExecutor(min(threads, _PARTS)) as workers:
            yield workers
    finally:
        torch.set_num_threads(usual)


def _best_device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")
