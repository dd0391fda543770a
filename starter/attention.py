"""The teacher's attention: grouped queries and rotary positions, over a memory of float16."""

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.deep.lstm import fast_exp
from nextword.kernels import kernel, vector_kernel
from nextword.model.tables import Floats
from nextword.simd import rows_of

Ints = NDArray[np.int64]
Memory = NDArray[np.uint16]
"""By slot, group of heads, and key or value. Numba has no float16, so these are the bits."""

HEAD = 64
MAX_POSITIONS = 512
_QUERIES_A_KEY = 3
_dot, _multiply_add = rows_of(HEAD)


@kernel
def attend(
    heads: Floats, positions: Ints, slots: Ints, rotations: Floats, memory: Memory
) -> Floats:
    """`heads` has each token's queries, keys and values, which join the memory first."""
    queries = _QUERIES_A_KEY * memory.shape[1]
    means = np.zeros((len(heads), queries, HEAD), np.float32)
    weights = np.empty((queries, MAX_POSITIONS), np.float32)
    for row in range(len(heads)):
        _remember(heads[row], rotations[positions[row]], memory[slots[row, positions[row]]])
    for row in range(len(heads)):
        _recall(heads[row], slots[row, : positions[row] + 1], memory, weights, means[row])
    return means


@vector_kernel
def _remember(heads: Floats, rotation: Floats, kept: Memory) -> None:
    groups, half = len(kept), HEAD // 2
    for head in range(len(heads) - groups):
        for part in range(rotation.shape[1]):
            cos, sin = rotation[0, part], rotation[1, part]
            x, y = heads[head, part], heads[head, half + part]
            heads[head, part], heads[head, half + part] = x * cos - y * sin, y * cos + x * sin
    for group in range(groups):
        _multiply_add(kept[group, 0], 0, 0, heads[len(heads) - 2 * groups + group])
        _multiply_add(kept[group, 1], 0, 0, heads[len(heads) - groups + group])


@vector_kernel
def _recall(heads: Floats, seen: Ints, memory: Memory, weights: Floats, means: Floats) -> None:
    for place in range(len(seen)):
        kept = memory[seen[place]]
        for group in range(len(kept)):
            for query in range(_QUERIES_A_KEY):
                head = np.uint64(_QUERIES_A_KEY * group + query)
                weights[head, place] = _dot(heads[head], kept[group, 0])
    for one in range(len(means)):
        softmax(weights[one, : len(seen)], np.float32(HEAD**0.5))
    for place in range(len(seen)):
        kept = memory[seen[place]]
        for group in range(len(kept)):
            for query in range(_QUERIES_A_KEY):
                head = np.uint64(_QUERIES_A_KEY * group + query)
                _multiply_add(means[head], weights[head, place], kept[group, 1], means[head])


@vector_kernel
def softmax(scores: Floats, temperature: np.float32) -> None:
    highest, total, inverse = scores[0], np.float32(0), np.float32(1) / temperature
    for place in range(len(scores)):
        highest = max(highest, scores[place])
    for place in range(len(scores)):
        scores[place] = fast_exp((scores[place] - highest) * inverse)
        total += scores[place]
    inverse = np.float32(1) / total
    for place in range(len(scores)):
        scores[place] *= inverse
