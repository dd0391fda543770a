"""The words that a misspelling may stand for, found by a walk down the tree of letters.

A walk may spend an allowance on one edit, or on two doubled letters. Accents and apostrophes that
were left out take none of it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.typos.letters import Letters, Tree
from nextword.kernels import inner_kernel, kernel

NO_EDIT, DOUBLING, ONE_EDIT = range(3)

READING = np.dtype(
    [("first", np.int64), ("stop", np.int64), ("chance", float), ("is_word", np.bool_)], align=True
)
"""A way to read the typed letters: the ids of the words that begin so, the chance of the slips
that it supposes, and whether the first of the words is the reading itself."""
Readings = NDArray[np.void]

_STEP = np.dtype(
    [("node", np.int64), ("at", np.int64), ("allowance", np.int64), ("chance", float)], align=True
)
_MOST_STEPS, _MOST_READINGS = 2048, 256
_LEAST_SHARE = 1e-5
"""No edit leads into a branch with less of its parent's probability, such as a foreign script."""
_APOSTROPHE = ord("'")
_VOWELS = np.zeros(0x450, np.bool_)
_VOWELS[list(map(ord, "aeiouyаеиоя"))] = True


class Chances(NamedTuple):
    """What each slip multiplies a word's probability by."""

    mark: float
    """An accent or an apostrophe was left out."""
    doubling: float
    swap: float
    vowel: float
    """A vowel was left out, put in, or written for another."""
    missing: float
    extra: float
    wrong: float


@kernel
def find_readings(
    tree: Tree, chances: Chances, letters: Letters, allowance: int, least: float
) -> Readings:
    """Return each reading of `letters` whose words' probability times its chance tops `least`."""
    steps, found = np.empty(_MOST_STEPS, _STEP), np.empty(_MOST_READINGS, READING)
    steps[0].node, steps[0].at, steps[0].allowance, steps[0].chance = 0, 0, allowance, 1.0
    size, count = 1, 0
    while size > 0 and count < len(found):
        size -= 1
        step = steps[size]
        node = tree[step.node]
        if node.mass * step.chance <= least:
            continue
        if step.at < len(letters):
            size = _branch(tree, chances, letters, steps, size)
            continue
        reading = found[count]
        reading.first, reading.stop, reading.is_word = node.first, node.stop, node.is_word
        reading.chance = step.chance
        count += 1
    return found[:count]


@inner_kernel
def _branch(tree: Tree, chances: Chances, letters: Letters, steps: Readings, size: int) -> int:
    """Put the steps that can follow the one at `size` in its place, and return the new size."""
    step = steps[size]
    here, at, left, chance = step.node, step.at, step.allowance, step.chance
    own = letters[at]
    previous = letters[at - 1] if at else 0
    following = letters[at + 1] if at + 1 < len(letters) else own

    if own == previous:
        size = _push(steps, size, here, at + 1, left - DOUBLING, chance * chances.doubling)
    else:
        odds = chances.vowel if _is_vowel(own) else chances.extra
        size = _push(steps, size, here, at + 1, left - ONE_EDIT, chance * odds)

    for number in range(tree[here].first_child, tree[here].stop_child):
        child = tree[np.uint64(number)]
        may_edit = left >= ONE_EDIT and child.mass > _LEAST_SHARE * tree[here].mass

        # The child's letter stands for the typed one,
        if child.letter == own:
            size = _push(steps, size, number, at + 1, left, chance)
        elif child.plain == own:
            size = _push(steps, size, number, at + 1, left, chance * chances.mark)
        elif may_edit:
            odds = chances.vowel if _is_vowel(own) and _is_vowel(child.letter) else chances.wrong
            size = _push(steps, size, number, at + 1, left - ONE_EDIT, chance * odds)

        # or it was left out,
        if child.letter == _APOSTROPHE:
            size = _push(steps, size, number, at, left, chance * chances.mark)
        elif child.letter == previous:
            size = _push(steps, size, number, at, left - DOUBLING, chance * chances.doubling)
        elif may_edit:
            odds = chances.vowel if _is_vowel(child.letter) else chances.missing
            size = _push(steps, size, number, at, left - ONE_EDIT, chance * odds)

        # or it comes a place late.
        if may_edit and child.letter == following != own:
            for below in range(child.first_child, child.stop_child):
                if tree[below].letter == own:
                    size = _push(steps, size, below, at + 2, left - ONE_EDIT, chance * chances.swap)
    return size


@inner_kernel
def _push(steps: Readings, size: int, node: int, at: int, allowance: int, chance: float) -> int:
    if allowance < 0 or size == len(steps):
        return size
    step = steps[np.uint64(size)]
    step.node, step.at, step.allowance, step.chance = node, at, allowance, chance
    return size + 1


@inner_kernel
def _is_vowel(letter: int) -> bool:
    return letter < len(_VOWELS) and _VOWELS[letter]
