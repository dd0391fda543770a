"""Training the starter's deep model on the teacher's labels, from the teacher's word vectors."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import safe_open

from nextword.candidates.deep.lstm import Lstm, Rows
from nextword.candidates.neural.tokens import Tokens
from nextword.training.deep.module import LanguageModel
from nextword.training.deep.plan import Shape
from nextword.training.deep.text import Sample, TrainingText
from starter.labels import Labels

_SAMPLED_ROWS = 1408
_FLATTENING = 0.75
_VECTOR_SPREAD = 0.08
_LATER_PIECES = 0.5
"""The weight of a word's other tokens, beside its first."""


class LabelledText(TrainingText):
    def __init__(self, rows: Rows, line_end: int, row_count: int, labels: Labels) -> None:
        super().__init__(rows, line_end, row_count)
        self._labels, flattened = labels, self.frequencies**_FLATTENING
        self._usual_weights = flattened / flattened.sum()

    def sample(self, places: NDArray[np.int64], random: np.random.Generator) -> Sample:
        """A step's labels name too many rows for one softmax, so it draws some of them.

        Each counts for 1 / its chance, as a rival and as a target, which leaves both unbiased
        (priority sampling: Duffield, Lund and Thorup, 2007).
        """
        text, count = self.rows.take(places, mode="wrap"), len(self.frequencies)
        own = self._labels.of_token.take(places[1:].ravel(), mode="wrap")
        targets, weights = self._labels.rows[own], self._labels.weights[own].astype(np.float32)
        targets[:, -1], weights[own < 0], weights[own < 0, -1] = text[1:].ravel(), 0, 1

        sizes = np.bincount(targets.ravel(), np.abs(weights).ravel(), count)
        sizes += text.size / 4 * self._usual_weights
        sizes[text] = np.inf
        wanted = min(max(_SAMPLED_ROWS, np.isinf(sizes).sum()), count - 1)
        priorities = sizes / (1 - random.random(count))
        order = np.argpartition(priorities, -wanted - 1)[-wanted - 1 :]
        rows = np.sort(order[1:])
        chances = np.minimum(sizes[rows] / priorities[order[0]], 1).astype(np.float32)
        local, factors = np.zeros(count, np.int64), np.zeros(count, np.float32)
        local[rows], factors[rows] = np.arange(len(rows)), 1 / chances
        weights *= factors[targets]
        return Sample(rows, np.log(chances), local[text[:-1]], local[targets], weights)


def first_network(
    teacher: Path, spellings: Sequence[str], text: TrainingText, shape: Shape
) -> Lstm:
    """Return an untrained network, but for the vectors of the words with rows of their own.

    Those are the main components of the teacher's vectors, which know more of a rare word than a
    few million words can teach.
    """
    tokens = Tokens(teacher)
    with safe_open(teacher / "model.safetensors", "pt") as file:
        pieces = file.get_tensor("model.embed_tokens.weight").float().numpy()
    pieces -= pieces.mean(0)
    vectors = np.empty((len(spellings), pieces.shape[1]), np.float32)
    for row, word in enumerate(spellings):
        first, *later = tokens.encode(f" {word}" if word[0].isalnum() else word)
        vectors[row] = pieces[first] + _LATER_PIECES * pieces[later].sum(0)
    weights = text.frequencies[: len(vectors)] ** 0.5
    vectors -= np.average(vectors, 0, weights)
    basis = np.linalg.eigh(vectors.T * weights @ vectors)[1][:, -shape.width :]
    vectors = vectors @ basis
    vectors *= _VECTOR_SPREAD / vectors.std(1, keepdims=True)
    torch.manual_seed(0)
    model = LanguageModel(shape, torch.tensor(text.frequencies))
    # Turned at random, so that all coordinates have the same spread and suit 8 bits.
    turn = torch.linalg.qr(torch.randn(shape.width, shape.width))[0]
    model.vectors[: len(vectors)] = torch.from_numpy(vectors) @ turn
    return model.quantise()
