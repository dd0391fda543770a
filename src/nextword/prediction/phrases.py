"""Looking past the next word: the likeliest phrases, and a tree of sequels."""

import heapq
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import NamedTuple

from nextword.prediction.suggestion import Suggestion

Suggest = Callable[[str, int], list[Suggestion]]
GoesOn = Callable[[str], float]
"""The probability that a word follows a text, rather than punctuation or the line's end."""

FIRST_WORDS = 12
"""How many words may open a phrase, at least."""
_LONGEST = 5
_LEAST_STEP = 0.4
"""A phrase grows past two words only by a word that is at least this likely."""


class Branch(NamedTuple):
    word: str
    probability: float
    """Given the words on the way to it."""
    branches: list["Branch"]


def best_phrases(
    suggest: Suggest, goes_on: GoesOn, text: str, firsts: Sequence[Suggestion], count: int
) -> list[Suggestion]:
    """Return `count` phrases that open with one of `firsts`, the suggestions for `text`.

    The likeliest pairs of words are chosen, and then lengthened while the model is sure.
    """
    pairs: list[tuple[float, Suggestion]] = []
    for first in firsts:
        if len(pairs) == count and first.probability <= pairs[-1][0]:
            break
        if " " in first.word:
            pairs.append((first.probability, first))
        else:
            # Or words that usually end a sentence would open the best pairs.
            chance = goes_on(taken := _taken(text, first))
            longer = (_joined(first, second) for second in suggest(taken, count))
            pairs += [(chance * pair.probability, pair) for pair in longer]
        pairs = heapq.nlargest(count, pairs)
    phrases = [_lengthened(suggest, goes_on, text, pair) for _, pair in pairs]
    return sorted(phrases, key=attrgetter("probability"), reverse=True)


def continuation_tree(
    suggest: Suggest, text: str, roots: Sequence[Suggestion], widths: Sequence[int] = (2, 1)
) -> list[Branch]:
    """Grow the likeliest sequels from suggestions for `text`, `widths[n]` to a word at depth n."""

    def grow(root: Suggestion) -> list[Branch]:
        if not widths:
            return []
        taken = _taken(text, root)
        return continuation_tree(suggest, taken, suggest(taken, widths[0]), widths[1:])

    return [Branch(root.word, root.probability, grow(root)) for root in roots]


def _lengthened(suggest: Suggest, goes_on: GoesOn, text: str, phrase: Suggestion) -> Suggestion:
    while phrase.word.count(" ") + 1 < _LONGEST:
        following = suggest(taken := _taken(text, phrase), 1)
        if not following or following[0].probability * goes_on(taken) < _LEAST_STEP:
            break
        phrase = _joined(phrase, following[0])
    return phrase


def _taken(text: str, suggestion: Suggestion) -> str:
    return f"{text[: suggestion.start]}{suggestion.word} "


def _joined(phrase: Suggestion, word: Suggestion) -> Suggestion:
    probability = phrase.probability * word.probability
    return Suggestion(f"{phrase.word} {word.word}", probability, phrase.start)
