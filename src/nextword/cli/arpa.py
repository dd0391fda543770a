"""`nextword export` and `nextword import`."""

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
    ModelPath,
    open_predictor,
)
from nextword.options.model import BITS


def export_(
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The ARPA file to write; .gz is compressed.")
    ],
    path: ModelArgument = None,
    model: ModelPath = None,
) -> None:
    """Write a model's n-grams as an ARPA file, for KenLM and speech toolkits."""
    predictor = open_predictor(path or model)
    from nextword.formats.arpa_export import export_arpa

    export_arpa(predictor.model, output)
    if not predictor.model.normalised:
        notify(f"{output} holds scores, not probabilities: a perplexity from it means nothing.")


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
