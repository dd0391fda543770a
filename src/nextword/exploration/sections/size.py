"""How much text there is, and how long its lines are."""

import math
from collections import Counter

import numpy as np

from nextword.exploration.frequencies import Figures
from nextword.exploration.study import Study, View
from nextword.text.tokenizer import EMAIL, HANDLE, NUMBER, URL

_BINS = 40


def size(study: Study) -> list[Figures]:
    whole = study.views[-1].lines
    word_bin, character_bin = map(_bin_width, (whole.words_per_line, whole.characters_per_line))

    def describe(view: View) -> Figures:
        lines, tokens = view.lines, study.lexicon.token_counts[view.row]
        return {
            "bytes": lines.size,
            "lines": lines.count,
            "empty_lines": lines.empty,
            "sentences": lines.sentences,
            "words": lines.words,
            "numbers": int(tokens[NUMBER]),
            "addresses": int(tokens[[URL, EMAIL, HANDLE]].sum()),
            "distinct_words": study.spectrum(view).distinct,
            "characters": sum(length * n for length, n in lines.characters_per_line.items()),
            "words_per_line": _distribution(lines.words_per_line, word_bin),
            "characters_per_line": _distribution(lines.characters_per_line, character_bin),
        }

    return [describe(view) for view in study.views]


def _quantile(lines_of_length: Counter[int], fraction: float) -> float:
    """Interpolate between neighbouring lines, as NumPy and R do."""
    if not lines_of_length:
        return 0.0
    lengths, lines = np.array(sorted(lines_of_length.items())).T
    place = fraction * (lines.sum() - 1)
    low, high = lengths[np.searchsorted(np.cumsum(lines), [place // 1, math.ceil(place)], "right")]
    return float(low + (high - low) * (place % 1))


def _bin_width(lines_of_length: Counter[int]) -> int:
    return int(_quantile(lines_of_length, 0.99)) // _BINS + 1


def _distribution(lines_of_length: Counter[int], bin_width: int) -> Figures:
    bins = [0] * (_BINS + 1)
    for length, lines in lines_of_length.items():
        bins[min(length // bin_width, _BINS)] += lines
    total = sum(length * lines for length, lines in lines_of_length.items())
    return {
        "minimum": min(lines_of_length, default=0),
        "lower_quartile": _quantile(lines_of_length, 0.25),
        "median": _quantile(lines_of_length, 0.5),
        "mean": total / max(1, lines_of_length.total()),
        "upper_quartile": _quantile(lines_of_length, 0.75),
        "maximum": max(lines_of_length, default=0),
        "histogram": {"bin_width": bin_width, "lines": bins[:-1], "longer": bins[-1]},
    }
