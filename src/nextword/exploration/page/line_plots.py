"""What each line chart shows, whether it is drawn for the page or alone."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nextword.exploration.frequencies import Figures
from nextword.exploration.page.colours import ORDER_COLOURS


class Curve(NamedTuple):
    xs: Sequence[float]
    ys: Sequence[float]
    colour: str
    label: str


class LinePlot(NamedTuple):
    curves: list[Curve]
    x_label: str
    y_label: str
    log: str = ""
    """Names the logarithmic axes."""
    shares: bool = False
    """Whether y is written in per cent."""


def lengths(sources: Sequence[Figures], unit: str) -> LinePlot:
    """Return the outlines of the histograms' bars, as shares of all lines."""

    def outline(source: Figures) -> Curve:
        histogram = source[f"{unit}_per_line"]["histogram"]
        lines = np.array(histogram["lines"])
        edges = np.arange(len(lines) + 1) * histogram["bin_width"]
        heights = np.repeat(lines / max(1, lines.sum() + histogram["longer"]), 2).tolist()
        return _curve(source, np.repeat(edges, 2).tolist(), [0, *heights, 0])

    curves = list(map(outline, sources))
    return LinePlot(curves, f"{unit.title()} in the line", "Share of lines", shares=True)


def coverage(views: Sequence[Figures]) -> LinePlot:
    covered = ((view, view["coverage"]["words"]) for view in views)
    curves = [_curve(view, own["ranks"], own["covered"]) for view, own in covered]
    return LinePlot(curves, "Most frequent words", "Share of the text", log="x", shares=True)


def growth(views: Sequence[Figures]) -> LinePlot:
    curves = [_curve(view, view["growth"]["words"], view["growth"]["distinct"]) for view in views]
    return LinePlot(curves, "Words read", "Distinct words")


def rank_frequency(view: Figures) -> LinePlot:
    curves = []
    for own, colour in zip(view["ngrams"], ORDER_COLOURS, strict=True):
        label = f"{own['order']}-grams" if own["order"] > 1 else "Words"
        points = own["rank_frequency"]
        curves.append(Curve(points["ranks"], points["counts"], colour, label))
    return LinePlot(curves, "Rank", "Occurrences", log="xy")


def _curve(view: Figures, xs: Sequence[float], ys: Sequence[float]) -> Curve:
    return Curve(xs, ys, view["colour"], view["label"])
