"""Lining up a misspelling with its word, letter by letter."""

Step = tuple[str, str]
"""The meant and the typed letters: one each, none on one side, or two that were swapped."""

_VOWELS = frozenset("aeiouy")
_GAP_COST, _LIKE_COST, _UNLIKE_COST = 10, 10, 14


def align(meant: str, typed: str) -> list[Step]:
    """Return the cheapest Damerau-Levenshtein alignment, which prefers a vowel for a vowel.

    The two spellings differ.
    """
    same = next(at for at in range(len(meant) + 1) if meant[: at + 1] != typed[: at + 1])
    opening = [(letter, letter) for letter in meant[:same]]
    meant, typed = meant[same:], typed[same:]
    best: dict[tuple[int, int], tuple[int, int, int]] = {(0, 0): (0, 0, 0)}
    for i in range(len(meant) + 1):
        for j in range(not i, len(typed) + 1):
            ways = []
            if i:
                ways.append((best[i - 1, j][0] + _GAP_COST, 1, 0))
            if j:
                ways.append((best[i, j - 1][0] + _GAP_COST, 0, 1))
            if i and j:
                ways.append((best[i - 1, j - 1][0] + _cost(meant[i - 1], typed[j - 1]), 1, 1))
            if i > 1 and j > 1 and meant[i - 2 : i] == typed[j - 2 : j][::-1]:
                ways.append((best[i - 2, j - 2][0] + _GAP_COST, 2, 2))
            best[i, j] = min(ways)
    steps, i, j = [], len(meant), len(typed)
    while i or j:
        _, back_i, back_j = best[i, j]
        steps.append((meant[i - back_i : i], typed[j - back_j : j]))
        i, j = i - back_i, j - back_j
    return opening + steps[::-1]


def _cost(meant: str, typed: str) -> int:
    if meant == typed:
        return 0
    return _LIKE_COST if (meant in _VOWELS) == (typed in _VOWELS) else _UNLIKE_COST
