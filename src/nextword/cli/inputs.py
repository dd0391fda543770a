"""The options of commands that read a corpus."""

from typing import Annotated

import typer

InputPaths = Annotated[
    list[str],
    typer.Argument(metavar="INPUT...", help="Text with one document a line.", show_default=False),
]
Language = Annotated[
    str | None, typer.Option("--lang", help="Such as en or de_DE.", show_default="from the text")
]
