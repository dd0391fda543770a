"""`nextword lsp`."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from nextword.cli.models import ModelPath, open_predictor
from nextword.cli.options import with_option_groups
from nextword.cli.predict import AskingOptions
from nextword.options.declaring import Help

_WAIT_SECONDS = 0.02
"""How long a key waits for a locked dictionary, before it goes on with the words last read."""


@dataclass(frozen=True, kw_only=True)
class EditorOptions(AskingOptions):
    k: Annotated[int, Help("How many words.", "-k")] = 5
    personal: Annotated[
        Path | None, Help("Learn what you type into this dictionary, and use it.", metavar="FILE")
    ] = None


@with_option_groups
def lsp(
    options: EditorOptions,
    model: ModelPath = None,
    # Some editors add this flag to any server's command.
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True)] = True,
) -> None:
    """Suggest words in an editor, as a language server on standard input and output."""
    predictor = open_predictor(model, options)
    from nextword.file_kinds import Kind
    from nextword.lsp.server import Server
    from nextword.outputs import Output
    from nextword.prediction.session import Session
    from nextword.prediction.suggester import Suggester, checked_k

    k, personal, replacements = checked_k(options.k), options.personal, options.replacements
    suggester: Suggester = predictor
    with ExitStack() as sessions:
        learning = None
        if personal:
            lists = filter(None, [replacements, options.block, options.allow])
            Output(personal, Kind.DICTIONARY).refuse_if_among(lists)
            learning = sessions.enter_context(predictor.session(personal))
        if personal or replacements:
            suggester = sessions.enter_context(
                Session(predictor.engine, personal, False, replacements, wait_seconds=_WAIT_SECONDS)
            )
        Server(suggester, k, learning).serve()
