"""`nextword train`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nextword.cli.console import print_facts, print_json, progress_bars
from nextword.cli.evaluate import print_figures
from nextword.cli.info import model_facts
from nextword.cli.inputs import (
    InputPaths,
    cleaning_options,
    describe_repairs,
    notify_of_reading,
    option_groups,
    reading_options,
    resource_options,
)
from nextword.cli.models import AsJson

if TYPE_CHECKING:
    from nextword.corpus import Cleaning, Reading
    from nextword.execution.resources import Resources

OutputModel = Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")]
Bits = Annotated[int, typer.Option(help="The width of stored values: 8, 16 or 32.")]
Order = Annotated[int, typer.Option(help="The longest n-grams, from 1 to 6.")]
Prune = Annotated[
    str | None,
    typer.Option(
        metavar="COUNTS",
        help="For each order, drop n-grams seen this often or less; 0 keeps all.",
        show_default="0,0,1 from 3M words on, else 0",
    ),
]
Threads = Annotated[int | None, typer.Option(show_default="all cores")]
MaxSize = Annotated[
    str | None,
    typer.Option(metavar="SIZE", help="Make the best model that fits in a size such as 5MB."),
]
Method = Annotated[
    str, typer.Option(help="kneser-ney, katz, stupid-backoff, interpolation or backoff.")
]


def _parameter(help_text: str, default: str) -> Any:
    return typer.Option(help=help_text, show_default=default, rich_help_panel="Method parameters")


@option_groups(reading=reading_options, cleaning=cleaning_options, resources=resource_options)
def train(
    inputs: InputPaths,
    output: OutputModel,
    order: Order = 5,
    method: Method = "kneser-ney",
    discount: Annotated[
        float | None, _parameter("kneser-ney: one discount for all counts.", "three, estimated")
    ] = None,
    cutoff: Annotated[int | None, _parameter("katz: the highest count to discount.", "5")] = None,
    alpha: Annotated[
        float | None, _parameter("stupid-backoff: the factor for each step down.", "0.4")
    ] = None,
    weight: Annotated[
        float | None, _parameter("interpolation: the longer context's share.", "cross-validated")
    ] = None,
    prune: Prune = None,
    min_count: Annotated[int, typer.Option(help="Keep words seen at least this often.")] = 1,
    vocabulary_size: Annotated[
        int | None, typer.Option(help="Keep at most this many words, the most frequent.")
    ] = None,
    coverage: Annotated[
        float, typer.Option(help="Keep the fewest words that cover this share of the text.")
    ] = 1.0,
    bits: Bits = 8,
    max_size: MaxSize = None,
    ranker: Annotated[
        bool, typer.Option(help="Also learn to reorder the best words by the whole line.")
    ] = True,
    holdout: Annotated[
        float, typer.Option(help="Set this share of the lines aside, and report on them.")
    ] = 0.0,
    threads: Threads = None,
    as_json: AsJson = False,
    *,
    reading: "Reading",
    cleaning: "Cleaning",
    resources: "Resources",
) -> None:
    """Train a model on text, on files from `nextword count`, or on both."""
    with progress_bars() as progress:
        from nextword.training.options import Options
        from nextword.training.pipeline import run_training

        options = Options(
            order=order,
            method=method,
            discount=discount,
            cutoff=cutoff,
            alpha=alpha,
            weight=weight,
            prune=prune,
            min_count=min_count,
            vocabulary_size=vocabulary_size,
            coverage=coverage,
            bits=bits,
            max_size=max_size,
            ranker=ranker,
            holdout=holdout,
            seed=reading.seed,
            threads=threads,
        )
        outcome = run_training(inputs, output, reading, options, progress, cleaning, resources)

    notify_of_reading(outcome.notes)
    description = outcome.model.describe()
    if as_json:
        run = {"seconds": outcome.seconds, "repairs": outcome.repairs, "holdout": outcome.holdout}
        print_json(description | run)
        return
    facts = model_facts(description)
    if outcome.repairs:
        facts["Input"] = describe_repairs(outcome.repairs)
    facts["Time"] = f"{outcome.seconds:.1f} s"
    if holdout:
        lines = outcome.holdout["held_out_lines"] if outcome.holdout else 0
        facts["Held out"] = f"{lines:,} lines" if lines else "no words: the text is too short"
    print_facts(facts)
    if outcome.holdout:
        print()
        print_figures([outcome.holdout])
