"""`nextword count`."""

from dataclasses import replace

from nextword.cli.console import notify_of_reading, print_facts, print_json, progress_bars
from nextword.cli.options import AsJson, with_option_groups
from nextword.options.arguments import CountArguments


@with_option_groups
def count(arguments: CountArguments, as_json: AsJson = False) -> None:
    """Save the counts of a text, to train on later together with others."""
    with progress_bars() as progress:
        from nextword import count

        summary = count(**vars(replace(arguments, progress=progress)))

    notify_of_reading(summary.notes, summary.repairs)
    output, order = arguments.output, arguments.order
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
