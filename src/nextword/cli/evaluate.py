"""`nextword evaluate`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from nextword.cli.console import notify_of_reading, print_json, print_table, progress_bars
from nextword.cli.models import ModelPath, OpeningOptions, open_predictor
from nextword.cli.options import AsJson, InputPaths, with_option_groups
from nextword.options.text import ReadingOptions

_LABELS = {
    "top1": "Top-1 %",
    "top3": "Top-3 %",
    "score": "Top-3 score %",
    "cased": "Hits in the right case %",
    "saved": "Keystrokes saved %",
    "perplexity": "Perplexity",
    "unknown": "Unknown words %",
}


@with_option_groups
def evaluate(
    inputs: InputPaths,
    model: ModelPath = None,
    keystrokes: Annotated[
        bool, typer.Option(help="Type each word letter by letter; takes three times as long.")
    ] = True,
    personal: Annotated[
        Path | None, typer.Option(help="Type with a copy of this dictionary.", metavar="FILE")
    ] = None,
    learn: Annotated[
        bool, typer.Option("--learn", help="Learn each line once it is typed; nothing is kept.")
    ] = False,
    as_json: AsJson = False,
    *,
    opening: OpeningOptions,
    reading: ReadingOptions,
) -> None:
    """Measure how well a model predicts text that it was not trained on."""
    predictor = open_predictor(model, opening)
    with progress_bars() as progress:
        from nextword.corpus import Reading
        from nextword.evaluation import report

        figures = report.evaluate(
            predictor,
            inputs,
            reading=Reading.of(reading),
            keystrokes=keystrokes,
            personal=personal,
            learn=learn,
            progress=progress,
        )
    notify_of_reading(figures["notes"], figures["repairs"])
    if as_json:
        print_json(figures)
    else:
        print_figures(figures["files"] + [figures["mean"]] * (len(figures["files"]) > 1))


def print_figures(columns: list[dict[str, Any]]) -> None:
    rows = [["", *(column["name"] for column in columns)]]
    rows += [
        [key.title(), *(f"{column[key]:,}" for column in columns)] for key in ("lines", "targets")
    ]
    rows += [
        [label, *(with_interval(column, key) for column in columns)]
        for key, label in _LABELS.items()
        if key in columns[0]
    ]
    latencies = (f"{column['p50_us']:,.0f} / {column['p99_us']:,.0f}" for column in columns)
    print_table([*rows, ["Median / 99% latency, µs", *latencies]])
    print("Brackets hold 95% confidence intervals.")


def with_interval(figures: dict[str, Any], key: str) -> str:
    if figures[key] is None:
        return "not defined"
    low, high = figures["intervals"][key]
    if key == "perplexity":
        return f"{figures[key]:.4g} [{low:.4g}, {high:.4g}]"
    return f"{figures[key]:.2f} [{low:.1f}, {high:.1f}]"
