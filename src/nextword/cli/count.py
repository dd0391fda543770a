"""`nextword count`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nextword.cli.console import print_facts, print_json, progress_bars
from nextword.cli.inputs import (
    InputPaths,
    cleaning_options,
    notify_of_reading,
    option_groups,
    reading_options,
    resource_options,
)
from nextword.cli.models import AsJson
from nextword.cli.train import Order, Threads

if TYPE_CHECKING:
    from nextword.corpus import Cleaning, Reading
    from nextword.execution.resources import Resources


@option_groups(reading=reading_options, cleaning=cleaning_options, resources=resource_options)
def count(
    inputs: InputPaths,
    output: Annotated[Path, typer.Option("--output", "-o", help="The count file to write.")],
    order: Order = 5,
    ranker: Annotated[
        bool, typer.Option(help="Also keep a sample of the lines, from which the ranker learns.")
    ] = True,
    threads: Threads = None,
    as_json: AsJson = False,
    *,
    reading: "Reading",
    cleaning: "Cleaning",
    resources: "Resources",
) -> None:
    """Save the counts of a text, to train on later together with others."""
    with progress_bars() as progress:
        from nextword.training import count_export

        options = asdict(reading) | asdict(cleaning) | asdict(resources)
        summary = count_export.count(
            inputs,
            output,
            order=order,
            ranker=ranker,
            threads=threads,
            progress=progress,
            **options,
        )

    notify_of_reading(summary.notes, summary.repairs)
    if as_json:
        print_json({"path": str(output), "order": order} | vars(summary))
        return
    print_facts(
        {
            "Counts": f"{output}, up to order {order}",
            "Text": f"{summary.words:,} words in {summary.lines:,} lines",
            "Sample": f"{summary.sampled_lines:,} lines",
            "Size": f"{summary.bytes / 1e6:.3f} MB",
        }
    )
