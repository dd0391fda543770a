"""`nextword compare`."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nextword.cli.console import notify, print_json, print_table, progress_bars
from nextword.cli.evaluate import with_interval
from nextword.cli.inputs import (
    InputPaths,
    cleaning_options,
    notify_of_reading,
    option_groups,
    reading_options,
)
from nextword.cli.models import AsJson, Neural, NeuralModel
from nextword.cli.train import MaxSize, Order, Prune, Threads

if TYPE_CHECKING:
    from nextword.corpus import Cleaning, Reading

Chart = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        help="The chart to draw: .png, .svg or .pdf.",
        show_default="the command's name with .png, unless --json is given",
    ),
]
TestWords = Annotated[int, typer.Option(help="Test on about this many words.")]

_HEADINGS = ("Top-1 %", "Top-3 %", "Lead in top-3", "Saved %", "Perplexity", "MB", "Train s", "µs")


@option_groups(reading=reading_options, cleaning=cleaning_options)
def compare(
    inputs: InputPaths,
    output: Chart = None,
    order: Order = 5,
    prune: Prune = None,
    max_size: MaxSize = None,
    ranker: Annotated[bool, typer.Option(help="Add a row for the ranker.")] = True,
    test_words: TestWords = 50_000,
    neural: Neural = False,
    neural_model: NeuralModel = None,
    threads: Threads = None,
    as_json: AsJson = False,
    *,
    reading: "Reading",
    cleaning: "Cleaning",
) -> None:
    """See which method, and which cleaning, predicts your text best."""
    with progress_bars() as progress:
        from nextword.experiments import comparison

        chart = chart_path(output, "compare", as_json)
        figures = comparison.compare(
            inputs,
            chart,
            order=order,
            prune=prune,
            max_size=max_size,
            ranker=ranker,
            test_words=test_words,
            neural=neural_model or neural,
            threads=threads,
            progress=progress,
            **asdict(reading) | asdict(cleaning),
        )
    report(figures, chart, print_json if as_json else _print_groups)


def chart_path(output: Path | None, command: str, as_json: bool) -> Path | None:
    return output if output or as_json else Path(f"{command}.png")


def report(figures: dict[str, Any], chart: Path | None, show: Callable[[Any], None]) -> None:
    notify_of_reading(figures["notes"], figures["repairs"])
    show(figures)
    if chart:
        notify(f"Wrote {chart}")


def lead_cell(row: dict[str, Any]) -> str:
    low, high = row["lead_interval"]
    return f"{row['lead']:+.2f} [{low:+.2f}, {high:+.2f}]"


def _print_groups(figures: dict[str, Any]) -> None:
    for group in figures["groups"]:
        print(
            "{title}: trained on {training_words:,} words, tested on {test_words:,}".format(**group)
        )
        first = group["rows"][0]
        print_table([["", *_HEADINGS], *(_cells(row, row is first) for row in group["rows"])])
        print()
    print("Brackets hold 95% intervals. A lead is over the table's first row, on the same lines.")
    print("µs is the median time of a suggestion. A dash marks a figure that does not apply.")
    for remark in figures["remarks"]:
        print(remark)


def _cells(row: dict[str, Any], is_first: bool) -> list[str]:
    def cell(key: str, decimals: int, unit: float = 1) -> str:
        return "-" if row.get(key) is None else f"{row[key] / unit:,.{decimals}f}"

    return [
        row["name"],
        with_interval(row, "top1"),
        with_interval(row, "top3"),
        "-" if is_first else lead_cell(row),
        cell("saved", 2),
        cell("perplexity", 1),
        cell("bytes", 2, 1e6),
        cell("seconds", 1),
        cell("p50_us", 0),
    ]
