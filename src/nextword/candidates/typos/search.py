"""The words that a misspelling may stand for, found by a beam search of the tree of letters.

A hypothesis is a node of the tree that accounts for the first so many typed letters. Its weight is
P(those letters | the node's prefix) times the unigram probability of the words under the node.
After each typed letter only the heaviest hypotheses go on, which bounds the time.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.typos.error_model import (
    LONGEST_PIECE,
    OMITTED_MARK,
    STRETCH,
    Edits,
    ErrorModel,
    Rules,
)
from nextword.candidates.typos.letters import WORD_END, Letters, Tree, child_of
from nextword.kernels import inner_kernel, kernel

READING = np.dtype(
    [("first", "i8"), ("stop", "i8"), ("likelihood", "f8"), ("is_word", "?"), ("could_end", "?")],
    align=True,
)
"""A way to read the typed letters: a range of word ids, P(typed | reading), whether the letters
are all of the word or only its start, and whether that start is often a word by itself."""
Readings = NDArray[np.void]

_HYPOTHESIS = np.dtype([("node", np.int64), ("likelihood", float), ("weight", float)])
_CAPACITY = 2048
_SLOTS = 2 * _CAPACITY
_TIGHTENING = 1.5
_OFTEN = 0.05
_APOSTROPHE, _WORD_START = b"'^"


class Limits(NamedTuple):
    least_weight: float
    least_likelihood: float
    beam: float
    """A hypothesis needs this share of the weight of the best one for as many typed letters."""
    width: int
    """The most hypotheses that go on after each letter."""
    prefixes: int
    """The most readings as the start of a word."""


class _Beams(NamedTuple):
    """Each array has a row for each number of typed letters."""

    hypotheses: NDArray[np.void]
    sizes: NDArray[np.int64]
    thresholds: NDArray[np.float64]
    slots: NDArray[np.int16]
    """Hash tables from a node to its place among the hypotheses, plus one."""
    limits: Limits


@kernel
def find_readings(tree: Tree, errors: ErrorModel, letters: Letters, limits: Limits) -> Readings:
    """Return the readings of `letters`, of which the last is `WORD_END`."""
    rows = len(letters) + 1
    beams = _Beams(
        np.empty((rows, _CAPACITY), _HYPOTHESIS),
        np.zeros(rows, np.int64),
        np.full(rows, limits.least_weight),
        np.zeros((rows, _SLOTS), np.int16),
        limits,
    )
    found, count = np.empty(limits.width + limits.prefixes, READING), 0
    fitting = np.empty(len(errors.rules), errors.rules.dtype)
    _add(tree, beams, count, count, 1.0)
    for at in range(len(letters)):
        if at == len(letters) - 1:
            count = _collect(tree, beams, at, limits.prefixes, found, count)
        beams.thresholds[at] = _threshold(beams, at, limits.width)
        rule_count = _fitting_rules(errors.rules, letters, at, fitting) if beams.sizes[at] else 0
        place = 0
        while place < beams.sizes[at]:  # A letter that was left out adds to this same row.
            hypothesis = beams.hypotheses[at, place]
            if hypothesis.weight > beams.thresholds[at]:
                node, likelihood = hypothesis.node, hypothesis.likelihood
                _apply_edits(tree, errors.edits, letters, beams, at, node, likelihood)
                _apply_rules(tree, errors.edits, fitting, rule_count, beams, at, node, likelihood)
            place += 1
    return found[: _collect(tree, beams, len(letters), limits.width, found, count)]


@inner_kernel
def _apply_edits(
    tree: Tree,
    edits: Edits,
    letters: Letters,
    beams: _Beams,
    at: int,
    node: int,
    likelihood: float,
) -> None:
    """Extend a hypothesis by the typed letter as it is, and by each single edit."""
    here, typed = tree[np.uint64(node)], letters[at]
    following = letters[min(at + 1, len(letters) - 1)]
    edited = likelihood * (edits.first_letter if node == 0 else 1.0)

    if at and typed == letters[at - 1]:
        is_stretched = typed == following or (at > 1 and typed == letters[at - 2])
        _add(tree, beams, at + 1, node, edited * (STRETCH if is_stretched else edits.doubling))
    elif typed != WORD_END:
        _add(tree, beams, at + 1, node, edited * edits.insertion)

    for number in range(here.first_child, here.stop_child):
        child = tree[np.uint64(number)]
        if child.letter == typed:
            _add(tree, beams, at + 1, number, likelihood)
        if child.letter == WORD_END:
            continue
        if child.plain == typed:
            _add(tree, beams, at + 1, number, likelihood * OMITTED_MARK)
        elif typed != WORD_END:
            _add(tree, beams, at + 1, number, edited * edits.substitution)

        if child.letter == _APOSTROPHE:
            _add(tree, beams, at, number, likelihood * OMITTED_MARK)
        else:
            rate = edits.undoubling if child.letter == here.letter else edits.deletion
            _add(tree, beams, at, number, edited * rate)

        below = child_of(tree, number, typed) if child.letter == following != typed else -1
        if below >= 0:
            _add(tree, beams, at + 2, below, edited * edits.transposition)


@inner_kernel
def _apply_rules(
    tree: Tree,
    edits: Edits,
    rules: Rules,
    count: int,
    beams: _Beams,
    at: int,
    node: int,
    likelihood: float,
) -> None:
    """Extend a hypothesis by each of the first `count` rules whose meant piece the tree has."""
    here = tree[np.uint64(node)]
    # A bit for each child's letter, by which most rules are turned down at a glance.
    openings = 0
    for child in range(here.first_child, here.stop_child):
        openings |= 1 << (tree[np.uint64(child)].letter & 31)
    for index in range(count):
        rule = rules[np.uint64(index)]
        is_anchored = rule.meant[0] == _WORD_START
        if not (node == 0 if is_anchored else openings >> (rule.meant[0] & 31) & 1):
            continue
        reached, end = node, at
        for place in range(int(is_anchored), LONGEST_PIECE):
            end += rule.typed[place] != 0
        if likelihood * here.mass * rule.probability <= beams.thresholds[end]:
            continue
        for place in range(int(is_anchored), LONGEST_PIECE):
            if rule.meant[place] and reached >= 0:
                reached = child_of(tree, reached, rule.meant[place])
        if reached >= 0:
            is_first = node == 0 and not is_anchored and rule.probability < OMITTED_MARK
            probability = rule.probability * (edits.first_letter if is_first else 1.0)
            _add(tree, beams, end, reached, likelihood * probability)


@inner_kernel
def _fitting_rules(rules: Rules, letters: Letters, at: int, fitting: Rules) -> int:
    """Copy the rules whose typed piece stands at `at`, and return how many there are."""
    count = 0
    for is_anchored in range(int(at == 0), -1, -1):
        opening = _WORD_START if is_anchored else letters[at]
        for index in range(_first_rule(rules, opening), _first_rule(rules, opening + 1)):
            fitting[count] = rules[np.uint64(index)]
            count += _fits(fitting, count, letters, at - is_anchored)
    return count


@inner_kernel
def _fits(rules: Rules, index: int, letters: Letters, at: int) -> bool:
    """Tell whether the typed piece of a rule goes on as the letters after `at` do."""
    rule = rules[index]
    for place in range(1, LONGEST_PIECE):
        # No piece goes on after `WORD_END`, so this stays within `letters`.
        if rule.typed[place] and rule.typed[place] != letters[at + place]:
            return False
    return True


@inner_kernel
def _first_rule(rules: Rules, letter: int) -> int:
    low, high = 0, len(rules)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if rules[middle].typed[0] < letter else (low, middle)
    return low


@inner_kernel
def _add(tree: Tree, beams: _Beams, at: int, node: int, likelihood: float) -> None:
    weight = likelihood * tree[np.uint64(node)].mass
    if weight > beams.thresholds[np.uint64(at)] and likelihood >= beams.limits.least_likelihood:
        _store(beams, at, node, likelihood, weight)


@inner_kernel
def _store(beams: _Beams, at: int, node: int, likelihood: float, weight: float) -> None:
    """Keep only the likeliest way to each node. It goes last, so as to be extended in its turn."""
    size, slot = beams.sizes[at], (node * 40503 >> 4) % _SLOTS
    if size == _CAPACITY:
        return
    while beams.slots[at, slot]:
        known = beams.hypotheses[at, beams.slots[at, slot] - 1]
        if known.node == node:
            if known.likelihood >= likelihood:
                return
            known.weight = 0.0
            break
        slot = (slot + 1) % _SLOTS
    new = beams.hypotheses[at, size]
    new.node, new.likelihood, new.weight = node, likelihood, weight
    beams.slots[at, slot] = beams.sizes[at] = size + 1
    beams.thresholds[at] = max(beams.thresholds[at], weight * beams.limits.beam)


@inner_kernel
def _threshold(beams: _Beams, at: int, most: int) -> float:
    """Return a weight that at most `most` of a row's hypotheses exceed."""
    threshold = beams.thresholds[at]
    while True:
        count, lightest = 0, 1.0
        for place in range(beams.sizes[at]):
            weight = beams.hypotheses[at, place].weight
            count += weight > threshold
            lightest = min(lightest, weight if weight > threshold else 1.0)
        if count <= most:
            return threshold
        threshold = lightest * _TIGHTENING * (count / most) ** 0.5


@inner_kernel
def _collect(tree: Tree, beams: _Beams, at: int, most: int, found: Readings, count: int) -> int:
    """Add a row's best hypotheses to the first `count` readings, and return the new count."""
    threshold = _threshold(beams, at, most) if most else np.inf
    for place in range(beams.sizes[at]):
        hypothesis = beams.hypotheses[at, place]
        if hypothesis.weight > threshold:
            node, reading = tree[hypothesis.node], found[count]
            reading.first, reading.stop = node.first, node.stop
            reading.likelihood, reading.is_word = hypothesis.likelihood, node.letter == WORD_END
            end = child_of(tree, hypothesis.node, WORD_END)
            reading.could_end = end >= 0 and tree[end].mass > _OFTEN * node.mass
            count += 1
    return count
