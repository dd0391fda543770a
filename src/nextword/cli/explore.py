"""`nextword explore`."""

import textwrap
from dataclasses import replace
from pathlib import Path

from nextword.cli.console import notify, notify_of_reading, print_json, progress_bars
from nextword.cli.options import AsJson, with_option_groups
from nextword.options.arguments import ExploreArguments


@with_option_groups
def explore(arguments: ExploreArguments, as_json: AsJson = False) -> None:
    """Write a report on a corpus: its words, phrases, sources and quality."""
    output = arguments.output or (None if as_json or arguments.tables else Path("report.html"))
    with progress_bars() as progress:
        from nextword import explore

        report = explore(**vars(replace(arguments, output=output, progress=progress)))

    notify_of_reading(report.figures["notes"], report.figures["all"]["repairs"])
    if as_json:
        print_json(report.figures)
    else:
        for finding in report.findings:
            print(textwrap.fill(finding, 80, initial_indent="- ", subsequent_indent="  "))
    for path in filter(None, (output, arguments.tables)):
        notify(f"Wrote {path}")
