"""The `nextword` command. Each command imports its work when it runs, so that help is instant."""

import os
import sys
from typing import Annotated

import typer

from nextword.cli import arpa, clean, evaluate, explore, generate, info, predict, train, words
from nextword.cli.app import run_app
from nextword.cli.compare import compare
from nextword.cli.tune import tune
from nextword.errors import NextwordError

app = typer.Typer(
    name="nextword",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(predict.predict)
app.command()(predict.suggest)
app.command("app")(run_app)
app.command()(explore.explore)
app.command()(train.train)
app.command()(evaluate.evaluate)
app.command()(compare)
app.command()(tune)
app.command()(clean.clean)
app.command()(info.info)
app.command()(generate.generate)
app.command("export")(arpa.export_)
app.command("import")(arpa.import_)
app.add_typer(words.app, name="words")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"nextword {version('nextword')}")
        raise typer.Exit


@app.callback()
def _describe(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Predictive text: train a language model on a corpus, and suggest the next word."""


def main() -> None:
    # Nothing here multiplies large matrices on several threads, and starting them takes time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        app()
    except NextwordError as error:
        sys.exit(f"nextword: {error}")
    except MemoryError:
        sys.exit("nextword: Out of memory. Free some, or use a smaller input.")
