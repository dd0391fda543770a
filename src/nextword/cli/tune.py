"""`nextword tune`."""

from typing import Any

from nextword.cli.compare import lead_cell, run_experiment
from nextword.cli.console import print_table
from nextword.cli.options import AsJson, with_option_groups
from nextword.options.arguments import TuneArguments


@with_option_groups
def tune(arguments: TuneArguments, as_json: AsJson = False) -> None:
    """Find the best options for `train`, and see what more text would bring."""
    run_experiment("tune", arguments, None if as_json else _print_tuning)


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
