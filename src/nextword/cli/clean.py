"""`nextword clean`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nextword.cli.console import notify, start_numba
from nextword.cli.inputs import (
    InputPaths,
    cleaning_options,
    notify_of_reading,
    option_groups,
    reading_options,
)

if TYPE_CHECKING:
    from nextword.corpus import Reading
    from nextword.text.cleaning import Cleaning


@option_groups(reading=reading_options, cleaning=cleaning_options)
def clean(
    inputs: InputPaths,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The file to write.", show_default="standard output"),
    ] = None,
    gap: Annotated[
        str,
        typer.Option(
            help="What to write for removed words; '' joins their neighbours.",
            show_default="a line break",
        ),
    ] = "\n",
    tokens: Annotated[
        bool, typer.Option("--tokens", help="Write the tokens that a model sees, between spaces.")
    ] = False,
    holdout: Annotated[float, typer.Option(help="Set this share of the lines aside.")] = 0.0,
    holdout_output: Annotated[
        Path | None, typer.Option(help="The file for the lines that are set aside.")
    ] = None,
    *,
    reading: "Reading",
    cleaning: "Cleaning",
) -> None:
    """Write the inputs as plain UTF-8 lines for other tools: cleaned, sampled or split."""
    from nextword.training.text_export import export_text

    start_numba()
    corpus, kept, held_out = export_text(
        inputs,
        output,
        reading,
        cleaning,
        gap=gap,
        tokens=tokens,
        holdout=holdout,
        holdout_output=holdout_output,
    )
    notify_of_reading(corpus.notes(), corpus.repairs())
    notify(f"Wrote {kept:,} lines" + (f", and set {held_out:,} aside." if holdout else "."))
