"""Sampling text from the n-gram model."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from nextword.errors import NextwordError
from nextword.kernels import inner_kernel, kernel
from nextword.model.mass import LN_10
from nextword.model.search import Flags, has_longer_match
from nextword.model.trie import (
    MATCH,
    Records,
    Trie,
    fill_matches,
    probability_at,
    word_at,
)
from nextword.model.vocabulary import CaseExceptions, shape_after
from nextword.prediction.casing import open_sentence
from nextword.prediction.predictor import Predictor
from nextword.text.characters import Bytes
from nextword.text.sentences import starts_sentence
from nextword.text.spacing import CLOSING_MARKS
from nextword.text.strings import Ids
from nextword.text.tokenizer import END, START

MAX_LINE_TOKENS = 1000
_MAX_TRIES = 1000


def generate(predictor: Predictor, *, prompt: str = "", seed: int = 0) -> Iterator[str]:
    """Yield lines sampled from the model, without end. Each begins with `prompt`.

    Lines hold only words that the predictor may offer where they stand, and plain punctuation.

    >>> next(nextword.generate(predictor, prompt="I think")).startswith("I think")
    True
    """
    if seed < 0:
        raise NextwordError(f"The seed must be 0 or more, not {seed}.")
    model, vocabulary = predictor.model, predictor.model.vocabulary
    model.file.check()
    writable = predictor.word_filter.offerable(vocabulary)
    if not writable.any():
        raise NextwordError(f"{model.file.name} has no word that may be offered.")
    spellings = [vocabulary.spelling(word) for word in range(len(vocabulary))]
    clings = [not spelling.strip(CLOSING_MARKS) for spelling in spellings]
    writable |= clings
    writable[END] = True
    counts = model.trie.levels["count"]
    sums, level_starts = np.zeros(counts.sum()), np.cumsum(counts) - counts
    opening = predictor.source.interpret(predictor.cursor_after(prompt)).history[-model.order :]
    random = np.random.default_rng(seed)

    def draw_line() -> tuple[str, bool]:
        """Return a line up to the first word that the filter refuses, and whether it is whole."""
        words, shapes = _sample_line(
            model.trie, (sums, level_starts), writable, vocabulary.exceptions, opening, random
        )
        line = prompt.rstrip()
        for word, shape in zip(words.tolist(), shapes.tolist(), strict=True):
            spelling = model.case_rules.reshape(spellings[word], shape)
            if not (clings[word] or predictor.word_filter.allows_after(line, spelling)):
                return line, False
            line += "" if clings[word] or not line else " "
            is_first = not model.is_for_queries and starts_sentence(line, vocabulary.abbreviations)
            line += open_sentence(spelling, model.case_rules) if is_first else spelling
        return line, True

    while True:
        for _ in range(_MAX_TRIES):
            line, is_whole = draw_line()
            if is_whole:
                break
        yield line


Sums = tuple[NDArray[np.float64], NDArray[np.int64]]
"""Running totals of probability within each context, 0 until needed, and each level's offset."""


@kernel
def _sample_line(
    trie: Trie,
    sums: Sums,
    writable: Flags,
    exceptions: CaseExceptions,
    opening: Ids,
    random: np.random.Generator,
) -> tuple[Ids, Bytes]:
    tokens = np.empty(len(opening) + MAX_LINE_TOKENS, np.uint32)
    shapes = np.empty(len(tokens), np.uint8)
    matches = np.empty(len(trie.levels), MATCH)
    for length, token in enumerate(opening):
        tokens[length] = token
    length = len(opening)
    while length < len(tokens):
        fill_matches(trie, tokens, length, matches)
        word = END
        for _ in range(_MAX_TRIES):
            drawn = _draw(trie, sums, matches, random.random())
            if drawn >= 0 and writable[drawn] and (drawn != END or tokens[length - 1] != START):
                word = drawn
                break
        if word == END:
            break
        tokens[length], shapes[length] = word, shape_after(exceptions, tokens[length - 1], word)
        length += 1
    return tokens[len(opening) : length], shapes[len(opening) : length]


@inner_kernel
def _draw(trie: Trie, sums: Sums, matches: Records, chance: float) -> int:
    """Draw an entry of any depth by its weight. Return its word, or -1 if a longer match has it.

    Drawing again after -1 gives each word exactly its probability.
    """
    target = 0.0
    for depth, match in enumerate(matches):
        target += chance * _total(trie, sums, matches, depth) * math.exp(LN_10 * match.weight)
    for depth, match in enumerate(matches):
        weight = math.exp(LN_10 * match.weight)
        total = _total(trie, sums, matches, depth) * weight
        if target < total:
            low, high = match.first, match.stop - 1
            while low < high:
                middle = (low + high) >> 1
                beyond = sums[0][sums[1][depth] + middle] * weight <= target
                low, high = (middle + 1, high) if beyond else (low, middle)
            word = word_at(trie, depth, low)
            return -1 if has_longer_match(trie, matches, depth, word) else word
        target -= total
    return -1


@inner_kernel
def _total(trie: Trie, sums: Sums, matches: Records, depth: int) -> float:
    first, stop = matches[depth].first, matches[depth].stop
    if first == stop:
        return 0.0
    totals, offset = sums[0], sums[1][depth]
    if totals[offset + stop - 1] == 0:
        running = 0.0
        for position in range(first, stop):
            running += math.exp(LN_10 * probability_at(trie, depth, position))
            totals[offset + position] = running
    return totals[offset + stop - 1]
