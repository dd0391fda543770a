"""`nextword clean`."""

from nextword.cli.console import notify, notify_of_reading, start_numba
from nextword.cli.options import with_option_groups
from nextword.options.arguments import CleanArguments


@with_option_groups
def clean(arguments: CleanArguments) -> None:
    """Write the inputs as plain UTF-8 lines for other tools: cleaned, sampled or split."""
    from nextword.formats.plain_text import export_text

    start_numba()
    corpus, kept, held_out = export_text(arguments)
    notify_of_reading(corpus.notes(uses_counts=True), corpus.repairs())
    notify(
        f"Wrote {kept:,} lines" + (f", and set {held_out:,} aside." if arguments.holdout else ".")
    )
