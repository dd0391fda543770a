"""The `nextword` command. Each command imports its work when it runs, so that help is instant."""

import atexit
import gc
import os
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated

import typer

from nextword.cli.console import standard_streams
from nextword.errors import NextwordError
from nextword.execution.heap import own_the_heap

# Each command's module, and its name there.
COMMANDS = {
    "predict": ("predict", "predict"),
    "suggest": ("predict", "suggest"),
    "app": ("app", "run_app"),
    "lsp": ("lsp", "lsp"),
    "explore": ("explore", "explore"),
    "train": ("train", "train"),
    "count": ("count", "count"),
    "evaluate": ("evaluate", "evaluate"),
    "compare": ("compare", "compare"),
    "tune": ("tune", "tune"),
    "clean": ("clean", "clean"),
    "info": ("info", "info"),
    "generate": ("generate", "generate"),
    "export": ("arpa", "export_"),
    "import": ("arpa", "import_"),
    "words": ("words", "app"),
}


def command_line(names: Iterable[str] = COMMANDS) -> typer.Typer:
    program = typer.Typer(
        name="nextword",
        callback=_describe,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in names:
        module, member = COMMANDS[name]
        command = getattr(import_module(f"nextword.cli.{module}"), member)
        if isinstance(command, typer.Typer):
            program.add_typer(command, name=name)
        else:
            program.command(name)(command)
    return program


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"nextword {version('nextword')}")
        raise typer.Exit


def _describe(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Predictive text: train a language model on a corpus, and suggest the next word."""


def main() -> None:
    # Nothing here multiplies large matrices on several threads, and starting them takes time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing Numba makes a great many lasting objects, not worth searching for cycles.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    own_the_heap()
    try:
        with standard_streams():
            program = command_line(COMMANDS.keys() & sys.argv[1:2] or COMMANDS)
            # On Windows, Typer would expand * and ~ in a text too. Paths are expanded where used.
            program(windows_expand_args=False)
    except NextwordError as error:
        sys.exit(f"nextword: {error}")
    except MemoryError:
        sys.exit("nextword: Out of memory. Free some, or use a smaller input.")
