"""Fitting the ranker's network by Adam, and judging whether it helps."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.deep.lstm import sigmoid
from nextword.candidates.ranker.features import FEATURES, SHARE
from nextword.candidates.ranker.network import HIDDEN, Network, chances, logit_of
from nextword.execution.workspace import Workspace
from nextword.kernels import kernel, vector_kernel
from nextword.model.search import Flags
from nextword.model.tables import Floats
from nextword.simd import aligned, rows_of
from nextword.training.ranker.examples import Examples

_BATCH, _RATE = 2048, 0.01
_MAX_PASSES, _MIN_BATCHES = 20, 30
_FIRST_SPREAD, _PENALTY = 0.27, 0.01
_BETAS = np.array([[0.9], [0.999]], np.float32)
_WEIGHTS = (FEATURES + 2) * HIDDEN + 1
_multiply_add = rows_of(HIDDEN).multiply_add
_SLOTS = 3
_CHUNK_ROWS, _CHUNK_BYTES = 50_000, 25_000_000


class Trial(NamedTuple):
    """How the ranker and the n-grams alone did on the same examples."""

    plain_hits: int
    ranked_hits: int
    log_gain: float
    """How much likelier the ranker finds the right word, in standard errors of the mean."""

    @property
    def helps(self) -> bool:
        return self.ranked_hits >= self.plain_hits and self.log_gain > 2


def fit_network(
    parts: Sequence[Examples],
    seed: int,
    start: Network | None,
    steps: int,
    pace: float,
    workspace: Workspace,
) -> Network:
    """Go on from `start`, if given. Only a few chunks of the examples are in memory at a time."""
    rows = sum(len(part.weights) for part in parts)
    chunks = max(1, rows // _CHUNK_ROWS)
    sample = _chunk(parts, 0, chunks, seed)[0]
    mean, spread = sample.mean(axis=0), sample.std(axis=0)
    # Nothing new can be learned of a feature that never varies.
    spread[spread < 1e-3] = 1 if start else np.inf

    def standardised(chunk: int) -> list[NDArray[Any]]:
        features, *others = _chunk(parts, chunk % chunks, chunks, seed)
        features -= mean
        features /= spread
        return [features, *others]

    batch = min(_BATCH, rows // _MIN_BATCHES + 1)
    passes = int(np.clip(pace * steps * batch / rows, 2, pace * _MAX_PASSES))
    # The network learns on standardised features. Its weights are one array, for Adam.
    first = np.random.default_rng(seed).uniform(-_FIRST_SPREAD, _FIRST_SPREAD, _WEIGHTS)
    weights = aligned(first.astype(np.float32))
    hidden, output = _as_network(weights)
    if start:
        hidden[:-1], output[:] = start.hidden[:-1] * spread[:, None], start.output
        hidden[-1] = start.hidden[-1] + (mean[:, None] * start.hidden[:-1]).sum(axis=0)
    slopes = aligned(np.zeros_like(weights))
    for rate, count in ((_RATE, passes - passes // 3), (_RATE / 10, max(1, passes // 3))):
        moments, step = np.zeros((2, _WEIGHTS), np.float32), 0
        ready = workspace.stream(standardised, range(count * chunks), lambda _: _CHUNK_BYTES)
        for features, is_right, importance in ready:
            edges = np.linspace(0, len(features), -(-len(features) // batch) + 1).astype(int)
            for own in map(slice, edges[:-1], edges[1:]):
                slopes[:], step = _PENALTY * weights, step + 1
                examples = features[own], is_right[own], importance[own]
                add_slopes(_as_network(weights), *examples, _as_network(slopes))
                _adam(weights, slopes / importance[own].sum(), moments, step, pace * rate)
    hidden[:-1] /= spread[:, None]
    hidden[-1] -= (mean[:, None] * hidden[:-1]).sum(axis=0)
    return Network(hidden.copy(), output.copy())


def _as_network(weights: Floats) -> Network:
    return Network(weights[: -HIDDEN - 1].reshape(-1, HIDDEN), weights[-HIDDEN - 1 :])


def _adam(weights: Floats, slopes: Floats, moments: Floats, step: int, rate: float) -> None:
    moments += (1 - _BETAS) * (np.stack((slopes, slopes**2)) - moments)
    mean, square = moments / (1 - _BETAS**step)
    weights -= rate * mean / (np.sqrt(square) + 1e-8)


@kernel
def add_slopes(
    network: Network, features: Floats, is_right: Flags, importance: Floats, slopes: Network
) -> None:
    """Add the gradient of the examples' weighted log loss."""
    layer = np.empty(HIDDEN, np.float32)
    for place in range(len(features)):
        chance = sigmoid(np.float32(logit_of(network, features[place], layer)))
        error = importance[place] * (chance - np.float32(is_right[place]))
        _backpropagate(network, features[place], layer, error, slopes)


@vector_kernel
def _backpropagate(
    network: Network, row: Floats, layer: Floats, error: np.float32, slopes: Network
) -> None:
    """`layer` has the hidden units' inputs, and then their gradients."""
    zero = np.float32(0)
    slopes.output[HIDDEN] += error
    for unit in range(len(layer)):
        slopes.output[unit] += error * max(layer[unit], zero)
        layer[unit] = error * network.output[unit] * np.float32(layer[unit] > zero)
    _multiply_add(slopes.hidden[FEATURES], 1, layer, slopes.hidden[FEATURES])
    for column in range(FEATURES):
        _multiply_add(slopes.hidden[column], row[column], layer, slopes.hidden[column])


def _chunk(parts: Sequence[Examples], index: int, count: int, seed: int) -> list[NDArray[Any]]:
    """Return the features, answers and weights of the same share of every part, shuffled."""
    pieces = []
    for part in parts:
        own = slice(len(part.weights) * index // count, len(part.weights) * (index + 1) // count)
        pieces.append((part.features[own], part.is_right[own], part.weights[own]))
    columns = [np.concatenate(column) for column in zip(*pieces, strict=True)]
    order = np.random.default_rng([seed, index]).permutation(len(columns[0]))
    return [column.take(order, axis=0) for column in columns]


def try_network(network: Network, parts: Sequence[Examples]) -> Trial:
    plain, ranked = [], []
    for part in parts:
        features = part.features[:]
        plain.append(_hits_and_logs(10.0 ** features[:, SHARE], part))
        ranked.append(_hits_and_logs(chances(network, features), part))
    (plain_hits, plain_logs), (ranked_hits, ranked_logs) = (
        (sum(hits for hits, _ in own), np.concatenate([logs for _, logs in own]))
        for own in (plain, ranked)
    )
    gains = ranked_logs - plain_logs
    error = gains.std() / np.sqrt(len(gains)) if len(gains) > 1 else np.inf
    return Trial(plain_hits, ranked_hits, float(gains.sum() / max(len(gains), 1) / (error or 1)))


def _hits_and_logs(scores: NDArray[Any], examples: Examples) -> tuple[int, NDArray[np.float64]]:
    """Return how often the right word is in the top three, and its log probability each time."""
    shortlists, answered = examples.shortlists, examples.shortlists[examples.is_right]
    right_scores = np.zeros(shortlists.max(initial=0) + 1)
    right_scores[answered] = scores[examples.is_right]
    beaten_by = np.bincount(shortlists, scores > right_scores[shortlists])[answered]
    shares = right_scores[answered] / np.bincount(shortlists, scores)[answered]
    return int(np.count_nonzero(beaten_by < _SLOTS)), np.log(shares)
