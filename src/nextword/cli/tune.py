"""`nextword tune`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nextword.cli.compare import Chart, TestWords, chart_path, lead_cell, report
from nextword.cli.console import print_json, print_table, progress_bars
from nextword.cli.inputs import InputPaths, cleaning_options, option_groups, reading_options
from nextword.cli.models import AsJson
from nextword.cli.train import Method, Threads

if TYPE_CHECKING:
    from nextword.corpus import Cleaning, Reading


@option_groups(reading=reading_options, cleaning=cleaning_options)
def tune(
    inputs: InputPaths,
    output: Chart = None,
    method: Method = "kneser-ney",
    order: Annotated[
        list[int] | None, typer.Option(help="An order to try; repeat it.", show_default="2 to 5")
    ] = None,
    prune: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COUNTS", help="A pruning to try; repeat it.", show_default="0; 0,0,1; 0,1,2"
        ),
    ] = None,
    folds: Annotated[int, typer.Option(help="The parts that take turns as the test.")] = 5,
    max_words: Annotated[
        int, typer.Option(help="Tune on a sample of this many words.")
    ] = 3_000_000,
    test_words: TestWords = 50_000,
    threads: Threads = None,
    as_json: AsJson = False,
    *,
    reading: "Reading",
    cleaning: "Cleaning",
) -> None:
    """Find the best options for `train`, and see what more text would bring."""
    with progress_bars() as progress:
        from nextword.experiments import tuning

        chart = chart_path(output, "tune", as_json)
        figures = tuning.tune(
            inputs,
            chart,
            method=method,
            orders=order or tuning.ORDERS,
            prunings=prune or tuning.PRUNINGS,
            folds=folds,
            max_words=max_words,
            test_words=test_words,
            threads=threads,
            progress=progress,
            **asdict(reading) | asdict(cleaning),
        )
    report(figures, chart, print_json if as_json else _print_tuning)


def _print_tuning(figures: dict[str, Any]) -> None:
    heading = "{method}: {folds} folds of {sample_words:,} words in all, tested on {test_words:,}"
    print(heading.format(**figures))
    rows = [[*map(str.title, figures["best"]), "Top-3 %", "Lead over the best", "MB"]]
    for trial in figures["trials"]:
        rows.append(
            [
                *(
                    "default" if value is None else str(value)
                    for value in trial["settings"].values()
                ),
                "{:.2f} [{:.1f}, {:.1f}]".format(trial["top3"], *trial["interval"]),
                "best" if trial["is_best"] else lead_cell(trial),
                f"{trial['bytes'] / 1e6:,.2f}",
            ]
        )
    print_table(rows)
    print("Brackets hold 95% intervals. The best is the smallest model within a standard error of")
    print("the most accurate. Its parameter leaves the default only for a sure lead.\n")

    rows = [["Words", "Disjoint samples, top-3 %", "Bootstrap samples, top-3 %"]]
    rows += [
        [f"{point['words']:,}", _spread(point["disjoint"]), _spread(point["bootstrap"])]
        for point in figures["learning_curve"]
    ]
    print_table(rows)
    print("Parentheses hold the worst and the best sample.\n")
    if figures["sample_words"] < figures["corpus_words"]:
        print(
            f"This is the best for the sample. All {figures['corpus_words']:,} words make a larger"
        )
        print("model, and may favour a higher order: raise --max-words to see.")
    print(figures["command"])


def _spread(samples: dict[str, Any]) -> str:
    return f"{samples['top3']:.2f} ({min(samples['samples']):.1f} to {max(samples['samples']):.1f})"
