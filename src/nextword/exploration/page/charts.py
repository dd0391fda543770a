"""Line charts and histograms, as SVG images. Their titles and legends are in the page's HTML."""

import base64
import io
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from matplotlib import rc_context, ticker
from matplotlib.figure import Figure

from nextword.exploration.frequencies import Figures
from nextword.exploration.page.colours import AXIS_COLOUR, GRID_COLOUR, LABEL_COLOUR, darken
from nextword.exploration.wording import compact

Curve = tuple[Sequence[float], Sequence[float], str]
"""Its x values, its y values and its colour."""

_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "nextword",
    "text.usetex": False,
    "font.size": 10,
    "font.family": "sans-serif",
    "axes.facecolor": "white",
    "axes.edgecolor": AXIS_COLOUR,
    "axes.labelcolor": LABEL_COLOUR,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "grid.color": GRID_COLOUR,
    "xtick.color": LABEL_COLOUR,
    "ytick.color": LABEL_COLOUR,
    "lines.linewidth": 1.6,
}


class Chart(NamedTuple):
    """Data URLs. The page chooses, since not every browser tells an image its colour scheme."""

    light: str
    dark: str


def line_chart(
    curves: Sequence[Curve], x_label: str, y_label: str, *, log: str = "", shares: bool = False
) -> Chart:
    """`log` names the logarithmic axes, and `shares` writes y in per cent."""
    with rc_context(_STYLE):
        figure = Figure(figsize=(4.8, 3.1))
        axes = figure.add_axes((0.155, 0.16, 0.805, 0.8))
        for xs, ys, colour in curves:
            axes.plot(xs, ys, color=colour, marker="o" if len(xs) == 1 else "", clip_on=False)
        sides = {"x": [xs for xs, _, _ in curves], "y": [ys for _, ys, _ in curves]}
        for name, axis in (("x", axes.xaxis), ("y", axes.yaxis)):
            most = max(chain(*sides[name]), default=0) or 1
            is_share = shares and name == "y"
            if name in log:
                axes.set(**{f"{name}scale": "log", f"{name}lim": (0.85, max(10, 1.2 * most))})
                axis.set_minor_locator(ticker.NullLocator())
            else:
                axes.set(**{f"{name}lim": (0, 1.03 * most)})
                axis.set_major_locator(
                    ticker.MaxNLocator(6, steps=[1, 2, 5, 10], integer=not is_share)
                )
            axis.set_major_formatter(_as_percent if is_share else lambda value, _: compact(value))
        axes.set(xlabel=x_label, ylabel=y_label)
        image = io.StringIO()
        figure.savefig(image, format="svg", transparent=True, metadata={"Date": None})
    return Chart(_data_url(image.getvalue()), _data_url(darken(image.getvalue())))


def _data_url(svg: str) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"


def _as_percent(share: float, _: object) -> str:
    return f"{100 * share:.3g}%"


def outline(histogram: Figures, colour: str) -> Curve:
    """Return the outline of a histogram's bars, as shares of all lines."""
    lines = np.array(histogram["lines"])
    edges = np.arange(len(lines) + 1) * histogram["bin_width"]
    heights = lines / max(1, lines.sum() + histogram["longer"])
    return np.repeat(edges, 2).tolist(), [0, *np.repeat(heights, 2).tolist(), 0], colour
