"""`nextword export` and `nextword import`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from nextword.cli.console import (
    notify,
    print_facts,
    start_numba,
)
from nextword.cli.info import ModelArgument, model_facts
from nextword.cli.models import (
    FilterOptions,
    ModelPath,
    open_predictor,
)
from nextword.cli.options import with_option_groups
from nextword.errors import NextwordError
from nextword.options.model import BITS


class ExportFormat(StrEnum):
    ARPA = "arpa"
    AOSP = "aosp"
    KEYMAN = "keyman"
    WEB = "web"


_BY_EXTENSION = {".combined": ExportFormat.AOSP, ".tsv": ExportFormat.KEYMAN}


@with_option_groups
def export_(
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", help="The file to write (.gz compresses); for web, a folder."
        ),
    ],
    filtering: FilterOptions,
    path: ModelArgument = None,
    model: ModelPath = None,
    format: Annotated[
        ExportFormat | None,
        typer.Option(
            help="What to write.", show_default="aosp for .combined, keyman for .tsv, else arpa"
        ),
    ] = None,
    lang: Annotated[
        str | None,
        typer.Option(help="aosp: the locale, such as de_CH.", show_default="the model's"),
    ] = None,
) -> None:
    """Write a model as an ARPA file, a word list for Android or Keyman, or a folder for the web."""
    extension = Path(output.name.lower().removesuffix(".gz")).suffix
    format = format or _BY_EXTENSION.get(extension, ExportFormat.ARPA)
    if format is ExportFormat.ARPA and (filtering.chosen() or lang):
        raise NextwordError(
            "An ARPA file holds every word. Leave out the filter's options and --lang."
        )
    predictor = open_predictor(path or model, filtering)
    if format is ExportFormat.ARPA:
        from nextword.formats.arpa_export import export_arpa

        export_arpa(predictor.model, output)
        if not predictor.model.normalised:
            notify(f"{output} holds scores, not probabilities: a perplexity from it means nothing.")
    elif format is ExportFormat.WEB:
        from nextword.formats.web.export import export_web

        export_web(predictor, output)
        notify(f"Wrote {output}. In that folder, run npm install, and serve it to open index.html.")
    else:
        from nextword.formats.word_lists import export_word_list

        notify(
            f"Wrote {export_word_list(predictor, output, format, lang=lang):,} words to {output}."
        )


def import_(
    arpa: Annotated[Path, typer.Argument(help="An ARPA file, plain or compressed.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    bits: Annotated[int, typer.Option(**BITS.settings)] = 32,
    lang: Annotated[
        str | None,
        typer.Option(help="Chooses the list of offensive words.", show_default="from the file"),
    ] = None,
    encoding: Annotated[str | None, typer.Option(show_default="from the file")] = None,
) -> None:
    """Make a model from an ARPA file."""
    start_numba()
    from nextword.formats.arpa_import import import_arpa

    predictor = import_arpa(arpa, output, bits=bits, lang=lang, encoding=encoding)
    print_facts(model_facts(predictor.model.describe()))
