"""Adapting a base's deep model to a text in seconds, without PyTorch: only its word vectors move.

The LSTM reads the text once, which gives a query at each token. Then the vectors and biases are a
softmax regression on those queries. On lines drawn from the base, the target is what the vectors
said before, so that ordinary sentences stay likely.
"""

from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from nextword.candidates.deep.lstm import Lstm, Matrix, Rows, advance
from nextword.execution.workspace import Workspace
from nextword.kernels import kernel
from nextword.model.tables import Floats
from nextword.training.deep.text import TrainingText

MOST_OWN_TOKENS, MOST_DRAWN_TOKENS = 120_000, 12_000
_STRETCH, _BATCH, _PASSES = 4096, 512, 2
_DRAWN_SHARE = 0.5
"""Beside each batch of the text, so many drawn tokens."""
_VECTOR_RATE, _BIAS_RATE, _FIRST_SQUARES = 0.016, 0.7, 40.0
"""The last is AdaGrad's starting sum: a word that is seen once must move little."""


def adapt_vectors(
    lstm: Lstm, own: Rows, drawn: Rows, line_end: int, seed: int, workspace: Workspace
) -> Lstm:
    """`own` has the rows of the text's tokens, and `drawn` those of lines drawn from the base."""
    rows = np.concatenate((own, drawn))
    stretches = np.split(np.roll(rows, 1), range(_STRETCH, len(rows), _STRETCH))
    queries = np.concatenate(
        [*workspace.stream(partial(_queries, lstm, lstm.first_state()), stretches)]
    )
    # The direction that all queries share is the biases' to learn.
    mean = queries.mean(axis=0)
    queries -= mean
    codes, scales, first_biases = lstm.vectors
    first_vectors = codes * scales[:, None]
    first_biases = first_biases + first_vectors @ mean
    vectors, biases = first_vectors.copy(), first_biases.copy()
    squares = np.full(len(biases), _FIRST_SQUARES, np.float32)

    random, extra = np.random.default_rng(seed), int(_DRAWN_SHARE * _BATCH)
    mixed = np.append(own, random.choice(drawn, int(_DRAWN_SHARE * len(own))))
    order = np.concatenate([random.permutation(len(own)) for _ in range(_PASSES)])
    text = TrainingText(mixed, line_end, len(biases))
    with threadpool_limits(1):  # Sums that are split among threads round differently.
        for first in range(0, len(order), _BATCH):
            places = np.append(
                order[first:][:_BATCH], len(own) + random.integers(len(drawn), size=extra)
            )
            used, targets = np.unique(rows[places], return_inverse=True)
            log_chances = text.log_chances(used, len(places))
            batch = queries[places]
            errors = _softmax(batch @ vectors[used].T + (biases[used] - log_chances))
            errors[np.arange(len(places) - extra), targets[:-extra]] -= 1
            before = batch[-extra:] @ first_vectors[used].T + (first_biases[used] - log_chances)
            errors[-extra:] -= _softmax(before)
            squares[used] += np.square(errors).sum(axis=0)
            steps = min(1, 2 - 2 * first / len(order)) / np.sqrt(squares[used])
            vectors[used] -= (_VECTOR_RATE * steps)[:, None] * (errors.T @ batch)
            biases[used] -= _BIAS_RATE * steps * errors.sum(axis=0)
        return lstm._replace(vectors=Matrix.quantise(vectors, biases - vectors @ mean))


def _softmax(logits: Floats) -> Floats:
    weights = np.exp(logits - logits.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


@kernel
def _queries(lstm: Lstm, state: Floats, rows: Rows) -> Floats:
    queries = np.empty((len(rows), len(lstm.gain)), np.float32)
    for at in range(len(rows)):
        state = advance(lstm, state, rows[at : at + 1])
        queries[at] = state[-len(lstm.gain) :]
    return queries
