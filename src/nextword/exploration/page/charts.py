"""Line charts and histograms, as SVG images. Their titles and legends are in the page's HTML."""

import base64
import io
from itertools import chain
from typing import Any, NamedTuple

from matplotlib import rc_context, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nextword.exploration.page.colours import AXIS_COLOUR, GRID_COLOUR, LABEL_COLOUR, darken
from nextword.exploration.page.line_plots import LinePlot
from nextword.exploration.wording import compact

STYLE: Any = {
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


def line_chart(plot: LinePlot) -> Chart:
    with rc_context(STYLE):
        figure = Figure(figsize=(4.8, 3.1))
        draw_lines(figure.add_axes((0.155, 0.16, 0.805, 0.8)), plot)
        image = io.StringIO()
        figure.savefig(image, format="svg", transparent=True, metadata={"Date": None})
    return Chart(_data_url(image.getvalue()), _data_url(darken(image.getvalue())))


def draw_lines(axes: Axes, plot: LinePlot) -> None:
    for xs, ys, colour, label in plot.curves:
        marker = "o" if len(xs) == 1 else ""
        axes.plot(xs, ys, color=colour, marker=marker, label=label, clip_on=False)
    sides = {"x": [curve.xs for curve in plot.curves], "y": [curve.ys for curve in plot.curves]}
    for name, axis in (("x", axes.xaxis), ("y", axes.yaxis)):
        most = max(chain(*sides[name]), default=0) or 1
        is_share = plot.shares and name == "y"
        if name in plot.log:
            axes.set(**{f"{name}scale": "log", f"{name}lim": (0.85, max(10, 1.2 * most))})
            axis.set_minor_locator(ticker.NullLocator())
        else:
            axes.set(**{f"{name}lim": (0, 1.03 * most)})
            axis.set_major_locator(ticker.MaxNLocator(6, steps=[1, 2, 5, 10], integer=not is_share))
        axis.set_major_formatter(_as_percent if is_share else _as_compact)
    axes.set(xlabel=plot.x_label, ylabel=plot.y_label)


def _data_url(svg: str) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"


def _as_percent(share: float, _: object) -> str:
    return f"{100 * share:.3g}%"


def _as_compact(value: float, _: object) -> str:
    return compact(value)
