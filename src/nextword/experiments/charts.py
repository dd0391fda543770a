"""The charts of `compare` and `tune`. They show none of the user's text."""

from pathlib import Path
from typing import Any

from matplotlib import rc_context, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nextword.errors import NextwordError
from nextword.evaluation.report import Figures
from nextword.file_kinds import Kind
from nextword.files import PathLike
from nextword.outputs import Output

_MAKER = "nextword"
# Without dates, the same figures give the same file.
_METADATA: dict[str, dict[str, str | None]] = {
    ".png": {"Software": _MAKER},
    ".svg": {"Creator": _MAKER, "Date": None},
    ".pdf": {"Creator": _MAKER, "CreationDate": None},
}
_BLUE, _ORANGE, _GREY = "#0072b2", "#d55e00", "#8a939d"
_TOP3 = "Top-3 accuracy, %"


def chart_output(path: PathLike) -> Output:
    if Path(path).suffix.lower() not in _METADATA:
        raise NextwordError(f"Cannot draw {path}: a chart's name ends in .png, .svg or .pdf.")
    return Output(path, Kind.CHART)


def draw_comparison(figures: Figures, path: PathLike) -> None:
    groups = figures["groups"]
    heights = [len(group["rows"]) for group in groups]
    figure = Figure(figsize=(8, 0.3 * sum(heights) + 0.6 * len(groups) + 0.6), layout="constrained")
    panels = figure.subplots(len(groups), sharex=True, height_ratios=heights)
    for axes, group in zip(panels, groups, strict=True):
        rows = group["rows"]
        shares, intervals = (
            [row["top3"] for row in rows],
            [row["intervals"]["top3"] for row in rows],
        )
        colours = [_GREY] + [_BLUE] * (len(rows) - 1)
        bars = axes.barh([row["name"] for row in rows], shares, 0.7, color=colours)
        axes.hlines(range(len(rows)), *zip(*intervals, strict=True), color="black")
        axes.bar_label(bars, fmt="%.1f", label_type="center", color="white")
        axes.invert_yaxis()
        axes.set_title(
            f"{group['title']}, trained on {group['training_words']:,} words", loc="left"
        )
    panels[-1].set_xlabel(f"{_TOP3}, with 95% intervals")
    _save(figure, path)


def draw_tuning(figures: Figures, path: PathLike) -> None:
    figure = Figure(figsize=(11, 4.4), layout="constrained")
    by_size, by_words = figure.subplots(1, 2)
    _draw_sizes(by_size, figures["trials"])
    _draw_learning(by_words, figures["learning_curve"])
    for axes in (by_size, by_words):
        axes.set(xscale="log", ylabel=_TOP3)
        axes.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
        axes.xaxis.set_major_formatter(ticker.EngFormatter(sep=""))
        axes.xaxis.set_minor_formatter(ticker.NullFormatter())
        axes.grid(alpha=0.3)
        axes.legend(loc="lower right")
    _save(figure, path)


def _draw_sizes(axes: Axes, trials: list[Figures]) -> None:
    by_order: dict[int, dict[str, Figures]] = {}
    for trial in trials:  # The first of each pruning has the method's usual parameter.
        settings = trial["settings"]
        by_order.setdefault(settings["order"], {}).setdefault(settings["prune"], trial)
    for order, by_pruning in by_order.items():
        points = sorted((trial["bytes"], trial["top3"]) for trial in by_pruning.values())
        axes.plot(*zip(*points, strict=True), marker="o", label=f"order {order}")
    best = next(trial for trial in trials if trial["is_best"])
    ring: dict[str, Any] = {"s": 220, "facecolors": "none", "edgecolors": "black"}
    axes.scatter(best["bytes"], best["top3"], label="chosen", **ring)
    axes.set(title="Accuracy against size, a point for each pruning", xlabel="Model file, bytes")


def _draw_learning(axes: Axes, curve: list[Figures]) -> None:
    words = [point["words"] for point in curve]
    for kind, colour in (("disjoint", _BLUE), ("bootstrap", _ORANGE)):
        means = [point[kind]["top3"] for point in curve]
        axes.plot(words, means, color=colour, label=f"{kind} samples")
        for point in curve:
            shares = point[kind]["samples"]
            axes.scatter([point["words"]] * len(shares), shares, 12, colour)
    axes.set(title="Learning curve, a point for each sample", xlabel="Words of training text")


def _save(figure: Figure, path: PathLike) -> None:
    suffix = Path(path).suffix.lower()
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    with (
        rc_context({"svg.hashsalt": _MAKER, "svg.fonttype": "none"}),
        chart_output(path).open() as file,
    ):
        figure.savefig(file, format=suffix[1:], dpi=130, metadata=_METADATA[suffix])
