"""Fitting the ranker's network with scikit-learn, and judging whether it helps."""

import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.ranker.features import SHARE
from nextword.candidates.ranker.network import HIDDEN, Network, chances
from nextword.training.ranker.examples import Examples

_STEPS, _BATCH, _RATE = 1500, 2048, 0.01
_MAX_PASSES, _MIN_BATCHES = 20, 30
_PACE_FROM_A_START = 0.3
"""A network that is already fitted takes fewer and shorter steps."""
_SLOTS = 3
_CHUNK_ROWS = 50_000


class Trial(NamedTuple):
    """How the ranker and the n-grams alone did on the same examples."""

    plain_hits: int
    ranked_hits: int
    log_gain: float
    """How much likelier the ranker finds the right word, in standard errors of the mean."""

    @property
    def helps(self) -> bool:
        return self.ranked_hits >= self.plain_hits and self.log_gain > 2


def fit_network(parts: Sequence[Examples], seed: int, start: Network | None = None) -> Network:
    """Go on from `start`, if given. Only one chunk of the examples is in memory at a time."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier
    from threadpoolctl import threadpool_limits

    rows = sum(len(part.weights) for part in parts)
    chunks = max(1, rows // _CHUNK_ROWS)
    sample = _chunk(parts, 0, chunks, seed)[0]
    mean, spread = sample.mean(axis=0), sample.std(axis=0)
    # Nothing new can be learned of a feature that never varies.
    spread[spread < 1e-3] = 1 if start else np.inf

    batch = min(_BATCH, rows // _MIN_BATCHES + 1)
    pace = _PACE_FROM_A_START if start else 1
    passes = int(np.clip(pace * _STEPS * batch / rows, 2, pace * _MAX_PASSES))
    classifier = MLPClassifier(
        (HIDDEN,), max_iter=1, shuffle=False, random_state=seed, warm_start=True, alpha=0.01
    )
    # One thread, since sums that are split among threads round differently.
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        if start:
            classifier.partial_fit(sample[:2], [False, True], classes=[False, True])  # Its arrays.
            hidden, output = start.hidden[:-1], start.output[:-1, None]
            classifier.coefs_ = [hidden * spread[:, None], output.copy()]
            classifier.intercepts_ = [start.hidden[-1] + mean @ hidden, start.output[-1:].copy()]
        for rate, count in ((_RATE, passes - passes // 3), (_RATE / 10, max(1, passes // 3))):
            for step in range(count * chunks):
                features, is_right, weights = _chunk(parts, step % chunks, chunks, seed)
                features -= mean
                features /= spread
                even_batch = -(-len(features) // -(-len(features) // batch))
                classifier.set_params(learning_rate_init=pace * rate, batch_size=even_batch)
                # Only `fit` starts a new optimiser, which takes up the new rate.
                (classifier.partial_fit if step else classifier.fit)(features, is_right, weights)

    weights = classifier.coefs_[0] / spread[:, None]
    hidden = np.vstack((weights, classifier.intercepts_[0] - mean @ weights))
    output = np.append(classifier.coefs_[1], classifier.intercepts_[1])
    return Network(hidden.astype(np.float32), output.astype(np.float32))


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
