"""Looking past the next word: a phrase where the model is confident, and a tree of sequels."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from nextword.prediction.suggester import Suggestion

Suggest = Callable[[str, int], list[Suggestion]]


class Branch(NamedTuple):
    word: str
    probability: float
    """Given the words on the way to it."""
    branches: list["Branch"]


def continue_phrase(
    suggest: Suggest, text: str, first: Suggestion, *, confidence: float = 0.25, longest: int = 5
) -> Suggestion | None:
    """Extend a suggestion for `text` while the whole phrase is at least `confidence` likely.

    Return None if not even one more word is that likely.
    """
    words, probability = [first.word], first.probability
    while len(words) < longest and probability >= confidence:
        following = suggest(f"{text[: first.start]}{' '.join(words)} ", 1)
        if not following or probability * following[0].probability < confidence:
            break
        words.append(following[0].word)
        probability *= following[0].probability
    return Suggestion(" ".join(words), probability, first.start) if len(words) > 1 else None


def continuation_tree(
    suggest: Suggest, text: str, roots: Sequence[Suggestion], widths: Sequence[int] = (2, 1)
) -> list[Branch]:
    """Grow the likeliest sequels from suggestions for `text`, `widths[n]` to a word at depth n."""

    def grow(root: Suggestion) -> list[Branch]:
        if not widths:
            return []
        taken = f"{text[: root.start]}{root.word} "
        return continuation_tree(suggest, taken, suggest(taken, widths[0]), widths[1:])

    return [Branch(root.word, root.probability, grow(root)) for root in roots]
