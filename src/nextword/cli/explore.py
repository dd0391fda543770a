"""`nextword explore`."""

import textwrap
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nextword.cli.console import notify, print_json, progress_bars
from nextword.cli.inputs import (
    InputPaths,
    MemoryCap,
    ScratchFolder,
    cleaning_options,
    notify_of_reading,
    option_groups,
    reading_options,
)
from nextword.cli.models import AsJson

if TYPE_CHECKING:
    from nextword.corpus import Cleaning, Reading

_USUAL_OUTPUT = Path("report.html")


@option_groups(reading=reading_options, cleaning=cleaning_options)
def explore(
    inputs: InputPaths,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help="The HTML file to write.",
            show_default=f"{_USUAL_OUTPUT}, unless --json or --tables is given",
        ),
    ] = None,
    as_json: AsJson = False,
    tables: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the frequency tables there, as CSV.")
    ] = None,
    table_rows: Annotated[
        int, typer.Option(help="The most rows in each table of n-grams.")
    ] = 100_000,
    branch: Annotated[
        list[str] | None,
        typer.Option(metavar="WORDS", help="Draw what follows these words.", show_default="he,she"),
    ] = None,
    show_profanity: Annotated[
        bool, typer.Option("--show-profanity", help="Do not mask offensive words.")
    ] = False,
    threads: Annotated[int | None, typer.Option(show_default="all cores")] = None,
    memory: MemoryCap = None,
    scratch: ScratchFolder = None,
    *,
    reading: "Reading",
    cleaning: "Cleaning",
) -> None:
    """Write a report on a corpus: its words, phrases, sources and quality."""
    with progress_bars() as progress:
        from nextword.exploration import report as reports

        if not (output or as_json or tables):
            output = _USUAL_OUTPUT
        report = reports.explore(
            inputs,
            output,
            tables=tables,
            threads=threads,
            memory=memory,
            scratch=scratch,
            progress=progress,
            branch=branch,
            show_profanity=show_profanity,
            table_rows=table_rows,
            **asdict(reading),
            **asdict(cleaning),
        )

    notify_of_reading(report.figures["notes"], report.figures["all"]["repairs"])
    if as_json:
        print_json(report.figures)
    else:
        for finding in report.findings:
            print(textwrap.fill(finding, 80, initial_indent="- ", subsequent_indent="  "))
    for path in filter(None, (output, tables)):
        notify(f"Wrote {path}")
