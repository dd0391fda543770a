"""Learning the word vectors of `candidates/ranker/vectors.py` by stochastic gradient descent.

This is negative sampling: a softmax learns to tell each word of the text from a few other words.
Most of those follow the same previous word elsewhere, so the vectors learn only what bigrams do not
know. Each member of the ensemble (a full set of vectors) is one job on one thread, which keeps the
result the same on any number of threads.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from nextword.candidates.deep.lstm import fast_exp
from nextword.candidates.ranker.vectors import (
    ADD,
    KEEP,
    OUTPUT,
    READ,
    STORE,
    TABLES,
    WIDTH,
    Rows,
    Vectors,
)
from nextword.counting.shards import FORM_MASK, Shard
from nextword.counting.vocabulary import Renumbering
from nextword.execution.workspace import Workspace
from nextword.kernels import inner_kernel, kernel, vector_kernel
from nextword.model.search import Flags
from nextword.model.tables import Floats
from nextword.simd import aligned, prefetch, rows_of
from nextword.text.strings import Positions
from nextword.text.tokenizer import END

STAGE = "Learning word vectors"
MAX_TOKENS = 16_000_000
"""How many tokens a member learns from: a larger corpus is sampled, and a smaller one repeated."""
_MAX_PASSES = 3
_NEGATIVES, _NEGATIVES_AT_RANDOM, _MIN_FOLLOWERS = 6, 2, 20
# AdaGrad's rate, its starting sum of squares, and the spread of the random first weights.
_RATE, _FIRST_SQUARES, _FIRST_SPREAD = 0.18, 1.0, 0.1
_SQUARES_OF_A_START = 100.0
"""Vectors that are already learned take short steps: a small text would lead them astray."""
# The memory's dimensions start with different decay rates: they last from two words to thirty.
_FIRST_KEEP = 1 - np.geomspace(0.5, 0.03, WIDTH)
_USUAL_LINE, _MAX_STRETCH = 64, 256
_ROUNDS = 20
_AHEAD = 6
"""The vectors of rare words are far out in memory, so they are asked for so many tokens early."""
_dot, _multiply_add = rows_of(WIDTH)


class _NegativeSamples(NamedTuple):
    followers: Rows
    """Every word of the text that may be offered, grouped by the word before it."""
    starts: Positions
    places: Positions
    """Where each group was last read. Reading on from there costs no cache miss."""
    at_random: Rows


class _Learner(NamedTuple):
    weights: Floats
    """By row, table and dimension."""
    squares: Floats
    """By row and table: the sum of squared gradients, by which AdaGrad shortens its steps."""
    memories: Floats
    gradients: Floats
    """The gradient of `line`."""
    choices: Rows
    """The next word and the negative samples. These three have a row for each token in hand."""
    scratch: Floats
    scores: Floats


def learn_vectors(
    shards: Sequence[tuple[Shard, Renumbering]],
    rows: Rows,
    is_target: Flags,
    members: int,
    seed: int,
    workspace: Workspace,
    start: Floats | None = None,
) -> Vectors:
    """`is_target` tells for each row whether it is a word that may be offered.

    `start` has weights to go on from, laid out as the result's codes are.
    """
    tokens = sum(len(shard.tokens) for shard, _ in shards)
    passes = min(_MAX_PASSES, max(1, MAX_TOKENS // tokens))

    def learn(member: int) -> Floats:
        text = _shuffled([seed, member], *drawn.pop(member))
        random = np.random.default_rng([seed, member])
        negatives, learner = (
            _negative_samples(text, is_target, random),
            _learner(len(is_target), random),
        )
        if start is not None:
            learner.weights[:], learner.squares[:] = start[:, :, member], _SQUARES_OF_A_START
        bounds = np.linspace(0, len(text), _ROUNDS + 1).astype(int)
        for done in range(passes * _ROUNDS):
            first, stop = bounds[done % _ROUNDS :][:2]
            left = 1 - (done + 0.5) / (passes * _ROUNDS)
            _learn(
                text[first:stop],
                rows[END],
                is_target,
                negatives,
                learner,
                _RATE * min(1, 2.5 * left),
            )
            if member == 0:
                workspace.progress(STAGE, (done + 1) / (passes * _ROUNDS))
        return learner.weights

    workspace.page_out()
    share = MAX_TOKENS / tokens
    drawn = {
        one: _drawn_lines(shards, rows, share, [seed, one], workspace) for one in range(members)
    }
    workspace.page_out_if_needed()
    weights = np.stack(list(workspace.stream(learn, range(members))), axis=2)
    scales = np.abs(weights).max(axis=(2, 3)) / 127
    codes = np.rint(weights / scales[:, :, None, None]).astype(np.int8, order="C")
    return Vectors(rows, codes, np.ascontiguousarray(scales))


def _drawn_lines(
    shards: Sequence[tuple[Shard, Renumbering]],
    rows: Rows,
    share: float,
    seed: list[int],
    workspace: Workspace,
) -> tuple[Rows, Positions]:
    """Return a share of the text, in stretches that open with a line end, and their lengths."""
    job = partial(_draw_stretches, rows, share, seed)
    drawn = workspace.distribute(job, enumerate(shards), lambda item: item[1][0].bytes_to_scan)
    text, lengths = map(np.concatenate, zip(*drawn, strict=True))
    workspace.page_out_if_needed()
    return text, lengths


def _shuffled(seed: list[int], text: Rows, lengths: Positions) -> Rows:
    order = np.random.default_rng([*seed, 0, 1]).permutation(len(lengths))
    return _join(text, (np.cumsum(lengths) - lengths)[order], lengths[order])


def _draw_stretches(
    rows: Rows, share: float, seed: list[int], numbered: tuple[int, tuple[Shard, Renumbering]]
) -> tuple[Rows, Positions]:
    number, (shard, renumbering) = numbered
    text = np.roll(rows.take(renumbering.words[:]).take(shard.tokens[:] & FORM_MASK), 1)
    opens = text == rows[END]
    opens[:: 1 << 12] = True
    starts = np.flatnonzero(opens)
    sizes = np.diff(starts, append=len(text))
    drawn = np.random.default_rng([*seed, number + 1]).random(len(sizes)) < share
    return text[np.repeat(drawn, sizes)], sizes[drawn]


def _negative_samples(
    text: Rows, is_target: Flags, random: np.random.Generator
) -> _NegativeSamples:
    followers, starts = _group_followers(text, is_target)
    places = starts[:-1] + (random.random(len(is_target)) * np.diff(starts)).astype(int)
    at_random = random.choice(followers if len(followers) else text, 1 << 18)
    return _NegativeSamples(followers, starts, places, at_random)


def _learner(row_count: int, random: np.random.Generator) -> _Learner:
    weights = random.standard_normal((row_count, TABLES, WIDTH), np.float32) * _FIRST_SPREAD
    weights[:, KEEP], weights[:, READ] = _FIRST_KEEP, 1
    weights[:, STORE] *= np.sqrt(1 - _FIRST_KEEP**2)
    return _Learner(
        weights=aligned(weights),
        squares=np.full((row_count, TABLES), _FIRST_SQUARES, np.float32),
        memories=aligned(np.zeros((_MAX_STRETCH, WIDTH), np.float32)),
        gradients=aligned(np.zeros((_MAX_STRETCH, WIDTH), np.float32)),
        scratch=aligned(np.zeros((3, WIDTH), np.float32)),
        choices=np.zeros((_MAX_STRETCH, 1 + _NEGATIVES), np.uint16),
        scores=np.empty(1 + _NEGATIVES, np.float32),
    )


@kernel
def _join(text: Rows, firsts: Positions, lengths: Positions) -> Rows:
    result, size = np.empty_like(text), 0
    for place in range(len(firsts)):
        ahead = firsts[min(place + _AHEAD, len(firsts) - 1)]
        prefetch(text[ahead : ahead + _USUAL_LINE])
        for at in range(firsts[place], firsts[place] + lengths[place]):
            result[np.uint64(size)] = text[np.uint64(at)]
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
    text: Rows,
    line_end: int,
    is_target: Flags,
    negatives: _NegativeSamples,
    learner: _Learner,
    rate: float,
) -> None:
    first = 0
    while first < len(text):
        stop = first + 1
        while stop < min(len(text), first + _MAX_STRETCH) and text[stop] != line_end:
            stop += 1
        for at in range(first, stop - 1):
            if is_target[text[at + 1]]:
                _draw_choices(text[at], text[at + 1], at, negatives, learner.choices[at - first])
        _forward_pass(text[first:stop], is_target, learner, np.float32(rate))
        _backward_pass(text[first:stop], learner, np.float32(rate))
        first = stop


@vector_kernel
def _forward_pass(text: Rows, is_target: Flags, learner: _Learner, rate: np.float32) -> None:
    line = learner.scratch[0]
    for at in range(-_AHEAD, len(text) - 1):
        if at + _AHEAD < len(text) - 1:
            for table in range(OUTPUT):
                prefetch(learner.weights[text[at + _AHEAD], table])
            for choice in range(1 + _NEGATIVES):
                prefetch(learner.weights[learner.choices[at + _AHEAD, choice], OUTPUT])
        if at < 0:
            continue
        own, gradient = learner.weights[text[at]], learner.gradients[at]
        before, after = learner.memories[at], learner.memories[at + 1]
        _multiply_add(after, own[KEEP], before, own[STORE])
        _multiply_add(gradient, 0, 0, 0)
        if is_target[text[at + 1]]:
            _multiply_add(line, own[READ], before, own[ADD])
            _learn_choice(learner, learner.choices[at], line, gradient, rate)


@vector_kernel
def _backward_pass(text: Rows, learner: _Learner, rate: np.float32) -> None:
    """Pass the gradients back through the memory, and move each word's vectors along them."""
    later, earlier, product = learner.scratch[0], learner.scratch[1], learner.scratch[2]
    _multiply_add(later, 0, 0, 0)
    for at in range(len(text) - 2, -1, -1):
        row, before, gradient = text[at], learner.memories[at], learner.gradients[at]
        own = learner.weights[row]
        _multiply_add(earlier, own[KEEP], later, 0)
        _multiply_add(earlier, own[READ], gradient, earlier)
        for factor, term, direction in ((READ, ADD, gradient), (KEEP, STORE, later)):
            _multiply_add(product, direction, before, 0)
            _step(learner, row, factor, product, _mean_square(product), rate)
            _step(learner, row, term, direction, _mean_square(direction), rate)
        for part in range(own.shape[1]):  # A memory that could grow would not stay finite.
            own[KEEP, part] = min(max(own[KEEP, part], np.float32(-1)), np.float32(1))
        later, earlier = earlier, later


@inner_kernel
def _draw_choices(
    previous: int, target: int, at: int, negatives: _NegativeSamples, choices: Rows
) -> None:
    first, stop = negatives.starts[previous], negatives.starts[previous + 1]
    place = negatives.places[previous]
    choices[0] = target
    for choice in range(1, 1 + _NEGATIVES):
        if choice <= _NEGATIVES_AT_RANDOM or stop - first < _MIN_FOLLOWERS:
            choices[choice] = negatives.at_random[
                at * _NEGATIVES + choice & len(negatives.at_random) - 1
            ]
        else:
            place = place + 1 if place + 1 < stop else first
            choices[choice] = negatives.followers[place]
    negatives.places[previous] = place


@vector_kernel
def _learn_choice(
    learner: _Learner, choices: Rows, line: Floats, gradient: Floats, rate: np.float32
) -> None:
    """Raise the first choice's share of a softmax, and fill in the gradient of `line`."""
    scores, zero = learner.scores, np.float32(0)
    highest, total = np.float32(-1e30), zero
    for choice in range(1 + _NEGATIVES):
        score = _dot(line, learner.weights[choices[choice], OUTPUT])
        scores[choice], highest = score, max(highest, score)
    for choice in range(1 + _NEGATIVES):
        scores[choice] = fast_exp(scores[choice] - highest)
        total += scores[choice]
    square = _mean_square(line)
    for choice in range(1 + _NEGATIVES):
        error, row = np.float32(choice == 0) - scores[choice] / total, choices[choice]
        _multiply_add(gradient, error, learner.weights[row, OUTPUT], gradient)
        _step(learner, row, OUTPUT, line, error * error * square, error * rate)


@vector_kernel
def _mean_square(vector: Floats) -> np.float32:
    return _dot(vector, vector) / np.float32(WIDTH)


@vector_kernel
def _step(
    learner: _Learner, row: int, table: int, direction: Floats, square: np.float32, rate: np.float32
) -> None:
    learner.squares[row, table] += square
    length = np.float32(rate) / np.sqrt(learner.squares[row, table])
    vector = learner.weights[row, table]
    _multiply_add(vector, length, direction, vector)
