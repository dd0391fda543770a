"""Each chart of the page as a matplotlib figure of its own, with its title and legend."""

import io
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from matplotlib import rc_context, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from nextword.errors import NextwordError
from nextword.exploration.frequencies import Figures
from nextword.exploration.page import clouds, line_plots
from nextword.exploration.page.charts import STYLE, draw_lines
from nextword.exploration.page.colours import LABEL_COLOUR, coloured
from nextword.exploration.page.line_plots import LinePlot
from nextword.exploration.page.trees import lay_out_tree
from nextword.exploration.wording import compact, number

_BARS = 15
_FEWEST_ROWS = 12  # So that a lone bar does not fill the chart.
_LONGEST_LABEL = 45
_MOODS = {"negative": "#d55e00", "neutral": "#c4cad1", "positive": "#009e73"}
# Clouds and trees are laid out in the page's pixels. Here each of those is a point.
_POINTS_PER_INCH = 72
_TITLE_POINTS = 26


class NotebookFigure(Figure):
    """It shows as a cell's value, though pyplot does not know of it and need not close it."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


@dataclass(frozen=True)
class _Shown:
    view: Figures
    """The chosen source, or else all together."""
    sources: list[Figures]
    views: list[Figures]
    suffix: str
    """What a title says of the choice."""


def draw_chart(figures: Figures, name: str, source: object = None) -> Figure:
    if name not in CHARTS:
        raise NextwordError(f"There is no chart {name!r}. Choose from: {', '.join(CHARTS)}.")
    sources, whole, views = coloured(figures)
    shown = _Shown(whole, sources, views, "")
    if source is not None:
        named = {view[key]: view for key in ("name", "label") for view in [whole, *sources]}
        if (view := named.get(str(source))) is None:
            labels = ", ".join(view["label"] for view in views)
            raise NextwordError(f"The report has no source {source!r}. Choose from: {labels}.")
        shown = _Shown(view, [view], [view], f": {view['label']}")
    # Dollar signs in the corpus must not be read as a formula.
    with rc_context(STYLE | {"text.parse_math": False, "axes.titlelocation": "left"}):
        return CHARTS[name](shown)


def _panels(count: int, width: float, height: float) -> tuple[Figure, list[Axes]]:
    columns = min(count, 2 if count == 4 else 3)
    rows = math.ceil(count / columns)
    figure = NotebookFigure(figsize=(width * columns, height * rows), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


def _lines(title: str, plot_of: Callable[[_Shown], LinePlot], shown: _Shown) -> Figure:
    figure, [axes] = _panels(1, 6.4, 4)
    plot = plot_of(shown)
    draw_lines(axes, plot)
    axes.set_title(title + shown.suffix)
    if len(plot.curves) > 1:
        axes.legend(list(axes.lines), [curve.label for curve in plot.curves], frameon=False)
    return figure


def _draw_bars(axes: Axes, entries: Sequence[Figures] | None, measure: str, colour: str) -> None:
    if not entries:
        _say_empty(axes)
        return
    entries = entries[:_BARS]
    texts = [entry.get("text") or " + ".join(entry["words"]) for entry in entries]
    labels = [t if len(t) <= _LONGEST_LABEL else f"{t[: _LONGEST_LABEL - 1]}…" for t in texts]
    values = [entry[measure] for entry in entries]
    # By place rather than by label, since masking can make two words look the same.
    bars = axes.barh(range(len(values)), values, color=colour)
    axes.set_yticks(range(len(values)), labels, parse_math=False)
    written = [f"{value:.2f}" if measure in ("dice", "phi") else number(value) for value in values]
    axes.bar_label(bars, written, padding=3, color=LABEL_COLOUR)
    rows = max(len(values), _FEWEST_ROWS)
    axes.set(xlabel=measure.replace("_", "-").capitalize(), ylim=(rows - 0.4, -0.6))
    axes.xaxis.set_major_locator(ticker.MaxNLocator(5, integer=measure == "count"))
    axes.margins(x=0.15)
    axes.grid(False, axis="y")


def _bars(
    title: str, pick: Callable[[Figures], Sequence[Figures] | None], measure: str, shown: _Shown
) -> Figure:
    figure, [axes] = _panels(1, 6.4, 4.4)
    _draw_bars(axes, pick(shown.view), measure, shown.view["colour"])
    axes.set_title(title + shown.suffix)
    return figure


def _keywords(shown: _Shown) -> Figure:
    figure, panels = _panels(len(shown.sources), 4.2, 3.6)
    for axes, source in zip(panels, shown.sources, strict=True):
        _draw_bars(axes, source["keywords"], "log_likelihood", source["colour"])
        axes.set_title(f"Keywords: {source['label']}")
    return figure


def _sentiment(shown: _Shown) -> Figure:
    figure, [axes] = _panels(1, 6.4, 1.6 + 0.35 * len(shown.views))
    axes.set_title(f"Sentiment{shown.suffix}")
    if not shown.view["sentiment"]:
        _say_empty(axes, "Sentiment is measured for English only.")
        return figure
    places = range(len(shown.views))
    left = [0.0 for _ in places]
    for mood, colour in _MOODS.items():
        shares = [view["sentiment"][mood] for view in shown.views]
        axes.barh(places, shares, left=left, color=colour, label=mood)
        left = [start + share for start, share in zip(left, shares, strict=True)]
    axes.set_yticks(places, [view["label"] for view in shown.views], parse_math=False)
    axes.set(xlim=(0, 1), xlabel="Share of lines")
    axes.xaxis.set_major_formatter(ticker.PercentFormatter(1))
    axes.invert_yaxis()
    axes.grid(False)
    figure.legend(loc="outside lower center", ncols=len(_MOODS), frameon=False)
    return figure


def _canvases(titles: list[str], width: float, height: float) -> tuple[Figure, list[Axes]]:
    """Return blank axes, two in a row, whose unit is a point and whose y runs down."""
    columns, step = min(len(titles), 2), height + _TITLE_POINTS
    total = step * math.ceil(len(titles) / columns)
    figure = NotebookFigure(figsize=(columns * width / _POINTS_PER_INCH, total / _POINTS_PER_INCH))
    for place, title in enumerate(titles):
        row, column = divmod(place, columns)
        bottom = 1 - (row + 1) * step / total
        axes = figure.add_axes((column / columns, bottom, 1 / columns, height / total))
        axes.set(xlim=(0, width), ylim=(height, 0))
        axes.set_title(title, x=0.01)
        axes.set_axis_off()
    return figure, figure.axes


def _cloud(title: str, key: str, shown: _Shown) -> Figure:
    figure, [axes] = _canvases([title + shown.suffix], clouds.WIDTH, clouds.HEIGHT)
    placed = clouds.lay_out_cloud(shown.view[key] or [])
    for rank, word in enumerate(placed):
        shade = {"color": shown.view["colour"], "alpha": 1 - 0.4 * rank / len(placed)}
        axes.text(word.x, word.y, word.text, size=word.size, family="DejaVu Sans", **shade)
    if not placed:
        _say_empty(axes)
    return figure


def _branches(shown: _Shown) -> Figure:
    trees = shown.view["branches"]
    drawings = list(map(lay_out_tree, trees))
    titles = [f"After “{tree['text']}”{shown.suffix}" for tree in trees]
    figure, panels = _canvases(titles, clouds.WIDTH, max(one.height for one in drawings))
    for axes, drawing in zip(panels, drawings, strict=True):
        for edge in drawing.edges:
            curve = Path(edge.points, [Path.MOVETO, *[Path.CURVE4] * 3])
            colour = shown.view["colour"]
            axes.add_patch(PathPatch(curve, fill=False, lw=edge.thickness, ec=colour, alpha=0.45))
        for node in drawing.nodes:
            axes.text(node.x, node.y, f"{node.label} {compact(node.count)}", size=11, va="center")
    return figure


def _say_empty(axes: Axes, text: str = "Nothing to show.") -> None:
    axes.text(0.5, 0.5, text, ha="center", color=LABEL_COLOUR, transform=axes.transAxes)
    axes.set_axis_off()


def _listed(title: str, key: str, measure: str = "count") -> Callable[[_Shown], Figure]:
    return partial(_bars, title, lambda view: view[key], measure)


def _ngrams(order: int) -> Callable[[_Shown], Figure]:
    title = f"Frequent {order}-grams"
    return partial(_bars, title, lambda view: view["ngrams"][order - 1]["top"], "count")


def _lengths(unit: str) -> Callable[[_Shown], Figure]:
    title = f"{unit.title()} per line"
    return partial(_lines, title, lambda shown: line_plots.lengths(shown.sources, unit))


CHARTS: dict[str, Callable[[_Shown], Figure]] = {
    "words_per_line": _lengths("words"),
    "characters_per_line": _lengths("characters"),
    "top_words": _listed("Frequent words", "top_words"),
    "top_content_words": _listed("Frequent words without stop words", "top_content_words"),
    "top_stems": _listed("Stems of content words", "top_stems"),
    "word_cloud": partial(_cloud, "All words", "top_words"),
    "content_word_cloud": partial(_cloud, "Without stop words", "top_content_words"),
    **{f"{order}grams": _ngrams(order) for order in range(2, 6)},
    "coverage": partial(_lines, "Coverage", lambda shown: line_plots.coverage(shown.views)),
    "growth": partial(_lines, "Vocabulary growth", lambda shown: line_plots.growth(shown.views)),
    "rank_frequency": partial(
        _lines, "Rank against frequency", lambda shown: line_plots.rank_frequency(shown.view)
    ),
    "keywords": _keywords,
    "collocations": _listed("Strongest collocations", "collocations", "dice"),
    "correlations": _listed("Words that share a line", "correlations", "phi"),
    "sentiment": _sentiment,
    "branches": _branches,
    "profanity": partial(
        _bars, "Offensive words", lambda view: view["profanity"]["examples"], "count"
    ),
}
