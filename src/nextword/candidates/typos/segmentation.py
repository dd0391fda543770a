"""Reading letters as words that were typed without the spaces between them."""

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.typos.error_model import MISSING_SPACE
from nextword.candidates.typos.letters import WORD_END, Letters, Tree, child_of
from nextword.kernels import inner_kernel, kernel
from nextword.model.trie import Trie, fill_matches, look_up, match_history
from nextword.text.strings import Ids
from nextword.text.tokenizer import UNKNOWN

MOST_WORDS = 3
UNSEEN_PAIR = 0.001
"""Two words that the model never saw together are more likely one that it lacks. Among three
words, such a pair is not considered."""


@kernel
def segmentations(tree: Tree, letters: Letters, most: int) -> Ids:
    """Return a row of ids for each way to cut `letters` into two or three words of the tree.

    Only the `most` ways with the highest product of unigram probabilities are kept. `UNKNOWN`
    stands for no third word.
    """
    found, weights, end = np.empty((most, MOST_WORDS), np.uint32), np.zeros(most), len(letters)
    for cut in range(1, end):
        first, first_mass = _word(tree, letters, 0, cut)
        for next_cut in range(end, cut if first_mass else end, -1):
            second, second_mass = _word(tree, letters, cut, next_cut)
            third, third_mass = _word(tree, letters, next_cut, end)
            weight = first_mass * second_mass * (third_mass if next_cut < end else 1.0)
            row = weights.argmin()
            if weight > weights[row]:
                found[row, 0], found[row, 1], found[row, 2] = first, second, third
                weights[row] = weight
    return found[: np.count_nonzero(weights)]


@kernel
def weigh_phrases(trie: Trie, history: Ids, phrases: Ids) -> NDArray[np.float64]:
    """Return P(phrase | history) * P(typed without spaces | phrase) for each row of ids."""
    tokens, start = np.empty(len(history) + MOST_WORDS, np.uint32), len(history)
    for at, token in enumerate(history):
        tokens[at] = token
    weights, matches = np.ones(len(phrases)), match_history(trie, history)
    for row in range(len(phrases)):
        length, unseen = (2, UNSEEN_PAIR) if phrases[row, -1] == UNKNOWN else (MOST_WORDS, 0.0)
        for place in range(length):
            word = tokens[start + place] = phrases[row, place]
            fill_matches(trie, tokens, start + place, matches)
            score, depth = look_up(trie, matches, word, len(matches) - 1)
            weights[row] *= 10.0**score
            if place:
                weights[row] *= MISSING_SPACE * (1.0 if depth else unseen)
    return weights


@inner_kernel
def _word(tree: Tree, letters: Letters, start: int, stop: int) -> tuple[int, float]:
    """Return the id and the probability of the word that some of the letters spell."""
    node = 0
    for at in range(start, stop + 1):
        node = child_of(tree, node, letters[at] if at < stop else WORD_END)
        if node < 0:
            return UNKNOWN, 0.0
    return tree[node].first, float(tree[node].mass)
