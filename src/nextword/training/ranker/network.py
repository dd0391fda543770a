"""Fitting the ranker's network with scikit-learn, and judging whether it helps."""

import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.prediction.ranker.features import SHARE
from nextword.prediction.ranker.network import HIDDEN, Network, chances
from nextword.training.ranker.examples import Examples

_STEPS, _BATCH, _RATE = 1500, 2048, 0.01
_MAX_PASSES, _MIN_BATCHES = 20, 30
_SLOTS = 3


class Trial(NamedTuple):
    """How the ranker and the n-grams alone did on the same examples."""

    plain_hits: int
    ranked_hits: int
    log_gain: float
    """How much likelier the ranker finds the right word, in standard errors of the mean."""

    @property
    def helps(self) -> bool:
        return self.ranked_hits >= self.plain_hits and self.log_gain > 2


def fit_network(examples: Examples, seed: int) -> Network:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier
    from threadpoolctl import threadpool_limits

    order = np.random.default_rng(seed).permutation(len(examples.weights))
    features = examples.features.take(order, axis=0)
    sample = features[:50_000]
    mean, spread = sample.mean(axis=0), sample.std(axis=0)
    spread[spread < 1e-3] = np.inf  # Nothing can be learned of a feature that never varies.
    features -= mean
    features /= spread

    batch = min(_BATCH, len(order) // _MIN_BATCHES + 1)
    passes = int(np.clip(_STEPS * batch / len(order), 2, _MAX_PASSES))
    classifier = MLPClassifier(
        (HIDDEN,), batch_size=batch, shuffle=False, random_state=seed, warm_start=True, alpha=0.01
    )
    # One thread, since sums that are split among threads round differently.
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        for rate, count in ((_RATE, passes - passes // 3), (_RATE / 10, max(1, passes // 3))):
            classifier.set_params(learning_rate_init=rate, max_iter=count)
            classifier.fit(features, examples.is_right[order], examples.weights[order])

    weights = classifier.coefs_[0] / spread[:, None]
    hidden = np.vstack((weights, classifier.intercepts_[0] - mean @ weights))
    output = np.append(classifier.coefs_[1], classifier.intercepts_[1])
    return Network(hidden.astype(np.float32), output.astype(np.float32))


def try_network(network: Network, examples: Examples) -> Trial:
    plain, ranked = 10.0 ** examples.features[:, SHARE], chances(network, examples.features)
    (plain_hits, plain_logs), (ranked_hits, ranked_logs) = (
        _judge(scores, examples) for scores in (plain, ranked)
    )
    gains = ranked_logs - plain_logs
    error = gains.std() / np.sqrt(len(gains)) if len(gains) > 1 else np.inf
    return Trial(plain_hits, ranked_hits, float(gains.sum() / max(len(gains), 1) / (error or 1)))


def _judge(scores: NDArray[Any], examples: Examples) -> tuple[int, NDArray[np.float64]]:
    """Return how often the right word is among the first three, and its log shares."""
    moments, answered = examples.moments, examples.moments[examples.is_right]
    right_scores = np.zeros(moments.max(initial=0) + 1)
    right_scores[answered] = scores[examples.is_right]
    beaten_by = np.bincount(moments, scores > right_scores[moments])[answered]
    shares = right_scores[answered] / np.bincount(moments, scores)[answered]
    return int(np.count_nonzero(beaten_by < _SLOTS)), np.log(shares)
