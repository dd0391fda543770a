"""Counts in memory, by context and prefix, since a keystroke cannot wait for a query."""

import heapq
from bisect import bisect_left, insort
from collections.abc import Iterable

Found = tuple[float, list[tuple[str, float]]]

_AFTER_ALL_LETTERS = "\U0010ffff"
_FEW = 64


class Counts:
    """How often each word followed each context."""

    def __init__(self) -> None:
        self.totals: dict[str, float] = {}
        """By context."""
        self._counts: dict[str, dict[str, float]] = {}
        self._sorted: dict[str, list[str]] = {}
        self._answers: dict[str, dict[tuple[str, int], Found]] = {}

    def update(self, rows: Iterable[tuple[str, str, float]]) -> None:
        """Set the counts of words after contexts."""
        for context, word, count in rows:
            counts = self._counts.setdefault(context, {})
            if word not in counts and context in self._sorted:
                insort(self._sorted[context], word)
            self.totals[context] = self.totals.get(context, 0) + count - counts.get(word, 0)
            counts[word] = count
            self._answers.pop(context, None)

    def best(self, context: str, prefix: str, most: int) -> Found:
        """Return the total of the words with a prefix after a known context, and the commonest."""
        counts = self._counts[context]
        if len(counts) <= most:
            found = [entry for entry in counts.items() if entry[0].startswith(prefix)]
            return sum([count for _, count in found]), found
        answers = self._answers.get(context)
        if answers is None:
            answers = self._answers[context] = {}
        answer = answers.get((prefix, most))
        if answer is None:
            answer = self._search(context, prefix, most)
            if answer[1] and most <= _FEW:  # So the words bound the number of answers.
                answers[prefix, most] = answer
        return answer

    def _search(self, context: str, prefix: str, most: int) -> Found:
        counts, words = self._counts[context], self._sorted.get(context)
        if words is None:
            words = self._sorted[context] = sorted(counts)
        first = bisect_left(words, prefix)
        fitting = words[first : bisect_left(words, prefix + _AFTER_ALL_LETTERS, first)]
        total = sum(map(counts.__getitem__, fitting))
        if len(fitting) > most:
            fitting = heapq.nlargest(most, fitting, key=counts.__getitem__)
        return total, [(word, counts[word]) for word in fitting]
