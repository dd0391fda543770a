"""Counts in memory, by prefix, since a keystroke cannot wait for a query."""

from bisect import bisect_left, insort

_AFTER_ALL_LETTERS = "\U0010ffff"
_MOST_REMEMBERED = 64


class Followers:
    """The words that were seen after one context, each with a weight."""

    __slots__ = ("_answers", "_sorted", "total", "weights")

    def __init__(self) -> None:
        self.weights: dict[str, float] = {}
        self.total = 0.0
        self._sorted: list[str] | None = None
        self._answers: dict[tuple[str, int], tuple[float, list[str]]] | None = None

    def put(self, word: str, weight: float) -> None:
        if self._sorted is not None and word not in self.weights:
            insort(self._sorted, word)
        self.total += weight - self.weights.get(word, 0.0)
        self.weights[word] = weight
        self._answers = None

    def drop(self, word: str) -> None:
        if word in self.weights:
            if self._sorted is not None:
                del self._sorted[bisect_left(self._sorted, word)]
            self.total -= self.weights.pop(word)
            self._answers = None

    def best(self, prefix: str, most: int) -> tuple[float, list[str]]:
        """Return the total weight of the words with a prefix, and the `most` heaviest of them."""
        if self._answers is None:
            self._answers = {}
        answer = self._answers.get((prefix, most))
        if answer is None:
            answer = self._search(prefix, most)
            # Only long searches are worth keeping, and the words bound how many there can be.
            if len(answer[1]) == most <= _MOST_REMEMBERED:
                self._answers[prefix, most] = answer
        return answer

    def _search(self, prefix: str, most: int) -> tuple[float, list[str]]:
        if self._sorted is None:
            self._sorted = sorted(self.weights)
        words, weight_of = self._sorted, self.weights.__getitem__
        first = bisect_left(words, prefix)
        fitting = words[first : bisect_left(words, prefix + _AFTER_ALL_LETTERS, first)]
        total = sum(map(weight_of, fitting))
        if len(fitting) > most:
            fitting = sorted(fitting, key=weight_of, reverse=True)[:most]
        return total, fitting
