"""`nextword compare`."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import nextword
from nextword.cli.console import notify, notify_of_reading, print_json, print_table, progress_bars
from nextword.cli.evaluate import with_interval
from nextword.cli.models import NeuralOptions
from nextword.cli.options import AsJson, with_option_groups
from nextword.options.arguments import CompareArguments, ExperimentArguments

_HEADINGS = ("Top-1 %", "Top-3 %", "Lead in top-3", "Saved %", "Perplexity", "MB", "Train s", "µs")


@with_option_groups
def compare(arguments: CompareArguments, neural: NeuralOptions, as_json: AsJson = False) -> None:
    """See which method, and which cleaning, predicts your text best."""
    chosen = replace(arguments, neural=neural.neural_model or neural.neural)
    run_experiment("compare", chosen, None if as_json else _print_groups)


def run_experiment(
    name: str, arguments: ExperimentArguments, show: Callable[[Any], None] | None
) -> None:
    """Without `show`, print JSON and draw only a chart that is asked for."""
    chart = arguments.chart or (Path(f"{name}.png") if show else None)
    with progress_bars() as progress:
        arguments = replace(arguments, chart=chart, progress=progress)
        figures = getattr(nextword, name)(**vars(arguments))
    notify_of_reading(figures["notes"], figures["repairs"])
    (show or print_json)(figures)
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
