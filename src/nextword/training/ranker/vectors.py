"""Learning the word vectors of `prediction/ranker/vectors.py` by stochastic gradient descent.

At each word the task is to tell it from a few rivals, most of which follow the same previous word
elsewhere. So the vectors spend nothing on what bigrams already know. Each member of the ensemble is
one job on one thread, which keeps the result the same on any number of threads.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nextword.counting.shards import FORM_MASK, Shard
from nextword.counting.vocabulary import Renumbering
from nextword.counting.workspace import Workspace
from nextword.kernels import inner_kernel, kernel, vector_kernel
from nextword.model.search import Flags
from nextword.model.tables import Floats
from nextword.prediction.ranker.vectors import (
    FADING,
    GAIN,
    MEMORY,
    OUTPUT,
    PLACES,
    TABLES,
    WIDTH,
    Rows,
    Vectors,
)
from nextword.text.strings import Positions
from nextword.text.tokenizer import END

STAGE = "Learning word vectors"
MAX_TOKENS = 20_000_000
"""How many a member learns from: a larger corpus is sampled, and a smaller one repeated."""
_MAX_PASSES = 3
_RIVALS, _RIVALS_AT_RANDOM, _MIN_FOLLOWERS = 6, 2, 20
_INPUT_RATE, _OUTPUT_RATE, _FIRST_SQUARES, _FIRST_SPREAD = 0.25, 0.1, 1.0, 0.1
_MAX_STRETCH = 256
_ROUNDS = 20


class _Rivals(NamedTuple):
    followers: Rows
    """The targets of the text, grouped by the row before them."""
    starts: Positions
    places: Positions
    """Where each group was last read. Reading on from there costs no cache miss."""
    at_random: Rows


class _Learner(NamedTuple):
    weights: Floats
    """By table, row and part."""
    squares: Floats
    """By table and row: the sum of squared gradients, by which AdaGrad shortens its steps."""
    gradients: Floats
    """Of the line's vector, at each place in a stretch of text."""
    memory: Floats
    line: Floats
    choices: Rows
    scores: Floats


def learn_vectors(
    shards: Sequence[tuple[Shard, Renumbering]],
    rows: Rows,
    is_target: Flags,
    members: int,
    seed: int,
    workspace: Workspace,
) -> Vectors:
    """`is_target` tells for each row whether it is a word that may be offered."""
    tokens = sum(len(shard.tokens) for shard, _ in shards)
    passes = min(_MAX_PASSES, max(1, MAX_TOKENS // tokens))

    def learn(member: int) -> Floats:
        random = np.random.default_rng([seed, member])
        text = _shuffled_lines(shards, rows, MAX_TOKENS / tokens, random)
        rivals, learner = _rivals(text, is_target, random), _learner(len(is_target), random)
        bounds = np.linspace(0, len(text), _ROUNDS + 1).astype(int)
        for done in range(passes * _ROUNDS):
            first, stop = bounds[done % _ROUNDS :][:2]
            left = 1 - (done + 0.5) / (passes * _ROUNDS)
            _learn(text[first:stop], rows[END], is_target, rivals, learner, min(1.0, 2.5 * left))
            if member == 0:
                workspace.progress(STAGE, (done + 1) / (passes * _ROUNDS))
        return learner.weights

    weights = np.stack(list(workspace.stream(learn, range(members)))).transpose(2, 1, 0, 3)
    scales = np.abs(weights).max(axis=(2, 3)) / 127
    codes = np.rint(weights / scales[:, :, None, None]).astype(np.int8, order="C")
    return Vectors(rows, codes, np.ascontiguousarray(scales))


def _shuffled_lines(
    shards: Sequence[tuple[Shard, Renumbering]],
    rows: Rows,
    share: float,
    random: np.random.Generator,
) -> Rows:
    """Return the rows of a share of the text, in short stretches that each open with a line end."""
    pieces, lengths = [], []
    for shard, renumbering in shards:
        text = np.roll(rows[renumbering.words].take(shard.tokens & FORM_MASK), 1)
        starts = np.union1d(np.flatnonzero(text == rows[END]), np.arange(0, len(text), 1 << 12))
        sizes = np.diff(starts, append=len(text))
        drawn = random.random(len(sizes)) < share
        pieces.append(text[np.repeat(drawn, sizes)])
        lengths.append(sizes[drawn])
    bounds = np.append(0, np.cumsum(np.concatenate(lengths)))
    return _reorder(np.concatenate(pieces), bounds, random.permutation(len(bounds) - 1))


def _rivals(text: Rows, is_target: Flags, random: np.random.Generator) -> _Rivals:
    followers, starts = _group_followers(text, is_target)
    places = starts[:-1] + (random.random(len(is_target)) * np.diff(starts)).astype(int)
    at_random = random.choice(followers if len(followers) else text, 1 << 18)
    return _Rivals(followers, starts, places, at_random)


def _learner(row_count: int, random: np.random.Generator) -> _Learner:
    return _Learner(
        weights=random.standard_normal((TABLES, row_count, WIDTH), np.float32) * _FIRST_SPREAD,
        squares=np.full((TABLES, row_count), _FIRST_SQUARES, np.float32),
        gradients=np.empty((_MAX_STRETCH, WIDTH), np.float32),
        memory=np.empty(WIDTH, np.float32),
        line=np.empty(WIDTH, np.float32),
        choices=np.empty(1 + _RIVALS, np.uint16),
        scores=np.empty(1 + _RIVALS, np.float32),
    )


@kernel
def _reorder(text: Rows, bounds: Positions, order: Positions) -> Rows:
    result, size = np.empty_like(text), 0
    for line in order:
        for at in range(bounds[line], bounds[line + 1]):
            result[size] = text[at]
            size += 1
    return result


@kernel
def _group_followers(text: Rows, is_target: Flags) -> tuple[Rows, Positions]:
    starts = np.zeros(len(is_target) + 2, np.int64)
    for at in range(1, len(text)):
        starts[text[at - 1] + 2] += is_target[text[at]]
    for row in range(1, len(starts)):
        starts[row] += starts[row - 1]
    followers = np.empty(starts[-1], np.uint16)
    for at in range(1, len(text)):
        if is_target[text[at]]:
            followers[starts[text[at - 1] + 1]] = text[at]
            starts[text[at - 1] + 1] += 1
    return followers, starts[:-1]


@kernel
def _learn(
    text: Rows, line_end: int, is_target: Flags, rivals: _Rivals, learner: _Learner, rate: float
) -> None:
    first = 0
    while first < len(text):
        stop = first + 1
        while stop < min(len(text), first + _MAX_STRETCH) and text[stop] != line_end:
            stop += 1
        _learn_stretch(text[first:stop], first, is_target, rivals, learner, np.float32(rate))
        first = stop


@vector_kernel
def _learn_stretch(
    text: Rows, offset: int, is_target: Flags, rivals: _Rivals, learner: _Learner, rate: np.float32
) -> None:
    weights, memory, line = learner.weights, learner.memory, learner.line
    for part in range(WIDTH):
        memory[part] = 0
    for at in range(1, len(text)):
        latest, gradient = weights[MEMORY, text[at - 1]], learner.gradients[at]
        for part in range(WIDTH):
            memory[part] = FADING[part] * memory[part] + GAIN[part] * latest[part]
            gradient[part] = 0
        if not is_target[text[at]]:
            continue
        _draw_choices(text[at - 1], text[at], offset + at, rivals, learner.choices)
        for part in range(WIDTH):
            line[part] = memory[part]
        for place in range(min(PLACES, at)):
            placed = weights[place, text[at - 1 - place]]
            for part in range(WIDTH):
                line[part] += placed[part]
        _learn_choice(learner, gradient, rate)
        square = _mean_square(gradient)
        for place in range(min(PLACES, at)):
            _step(learner, place, text[at - 1 - place], gradient, square, rate * _INPUT_RATE)

    # The memory passes each gradient back to all the words before, fading as it goes.
    for part in range(WIDTH):
        memory[part] = 0
    for at in range(len(text) - 1, 0, -1):
        gradient = learner.gradients[at]
        for part in range(WIDTH):
            memory[part] = FADING[part] * memory[part] + GAIN[part] * gradient[part]
        _step(learner, MEMORY, text[at - 1], memory, _mean_square(memory), rate * _INPUT_RATE)


@inner_kernel
def _draw_choices(previous: int, target: int, at: int, rivals: _Rivals, choices: Rows) -> None:
    first, stop = rivals.starts[previous], rivals.starts[previous + 1]
    place = rivals.places[previous]
    choices[0] = target
    for choice in range(1, 1 + _RIVALS):
        if choice <= _RIVALS_AT_RANDOM or stop - first < _MIN_FOLLOWERS:
            choices[choice] = rivals.at_random[at * _RIVALS + choice & len(rivals.at_random) - 1]
        else:
            place = place + 1 if place + 1 < stop else first
            choices[choice] = rivals.followers[place]
    rivals.places[previous] = place


@vector_kernel
def _learn_choice(learner: _Learner, gradient: Floats, rate: np.float32) -> None:
    """Raise the first choice's share of a softmax, and fill in the gradient of the line's vector."""
    line, scores, outputs = learner.line, learner.scores, learner.weights[OUTPUT]
    zero = np.float32(0)
    for part in range(WIDTH):
        line[part] = max(line[part], zero)
    highest, total = np.float32(-1e30), zero
    for choice in range(1 + _RIVALS):
        score, output = zero, outputs[learner.choices[choice]]
        for part in range(WIDTH):
            score += line[part] * output[part]
        scores[choice], highest = score, max(highest, score)
    for choice in range(1 + _RIVALS):
        scores[choice] = np.exp(scores[choice] - highest)
        total += scores[choice]
    square = _mean_square(line)
    for choice in range(1 + _RIVALS):
        error, row = np.float32(choice == 0) - scores[choice] / total, learner.choices[choice]
        output = outputs[row]
        for part in range(WIDTH):
            gradient[part] += error * output[part]
        _step(learner, OUTPUT, row, line, error * error * square, error * rate * _OUTPUT_RATE)
    for part in range(WIDTH):
        gradient[part] = gradient[part] if line[part] > 0 else zero


@vector_kernel
def _mean_square(vector: Floats) -> np.float32:
    total = np.float32(0)
    for part in range(WIDTH):
        total += vector[part] * vector[part]
    return total / np.float32(WIDTH)


@vector_kernel
def _step(
    learner: _Learner, table: int, row: int, direction: Floats, square: np.float32, rate: float
) -> None:
    learner.squares[table, row] += square
    length, weights = np.float32(rate) / np.sqrt(learner.squares[table, row]), learner.weights
    vector = weights[table, row]
    for part in range(WIDTH):
        vector[part] += length * direction[part]
