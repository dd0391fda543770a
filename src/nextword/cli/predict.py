"""`nextword predict` and `nextword suggest`."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nextword.cli.console import print_json, print_table
from nextword.cli.models import ModelPath, OpeningOptions, open_predictor
from nextword.cli.options import AsJson, with_option_groups
from nextword.errors import NextwordError
from nextword.options.declaring import Help

if TYPE_CHECKING:
    from nextword.prediction.suggester import Suggester
    from nextword.prediction.suggestion import Suggestion

_KEY_NAMES = {" ": "space", "\n": "enter"}
_LEAST_SHOWN = 0.0005

Text = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[TEXT]",
        help="Without it, each line of standard input gets a line of output.",
        show_default=False,
    ),
]
Choices = Annotated[
    list[str] | None,
    typer.Option("--choices", metavar="A,B,...", help="Put these in order, instead of all words."),
]


@dataclass(frozen=True, kw_only=True)
class AskingOptions(OpeningOptions):
    k: Annotated[int, Help("How many words.", "-k")] = 3
    personal: Annotated[
        Path | None, Help("Use this personal dictionary; see `nextword words`.", metavar="FILE")
    ] = None
    replacements: Annotated[
        Path | None, Help("Abbreviations, such as: brb, be right back", metavar="FILE")
    ] = None


@with_option_groups
def predict(
    options: AskingOptions,
    text: Text = None,
    model: ModelPath = None,
    choices: Choices = None,
    as_json: AsJson = False,
) -> None:
    """Print the likeliest words after a finished phrase."""
    listed = [word for part in ",".join(choices or ()).split(",") if (word := part.strip())]
    if choices and not listed:
        raise NextwordError("--choices takes words with commas between them, such as week,cat.")
    with _open_source(model, options, is_brief=bool(text)) as source:
        for phrase in _phrases(text):
            found = source.rank(phrase, listed) if listed else source.predict(phrase, options.k)
            _print_answer(found, as_json, as_table=bool(text))


@with_option_groups
def suggest(
    options: AskingOptions,
    text: Text = None,
    model: ModelPath = None,
    after: Annotated[str, typer.Option(metavar="TEXT", help="The text after the cursor.")] = "",
    phrases: Annotated[bool, typer.Option("--phrases", help="Offer several words each.")] = False,
    letters: Annotated[bool, typer.Option("--letters", help="Give every next character.")] = False,
    correct: Annotated[
        bool, typer.Option("--correct", help="Replace the finished last word, if it is a slip.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Print the words to offer at the end of a text, completing a half-typed one."""
    if bool(after) + phrases + letters + correct > 1:
        raise NextwordError("Give only one of --after, --phrases, --letters and --correct.")
    with _open_source(model, options, is_brief=bool(text)) as source:
        ask = source.phrases if phrases else partial(source.suggest, after=after)
        found: list[Suggestion] | dict[str, float]
        for phrase in _phrases(text):
            if correct:
                found = list(filter(None, [source.correct(phrase)]))
            else:
                found = source.letters(phrase) if letters else ask(phrase, options.k)
            _print_answer(found, as_json, as_table=bool(text))


def _open_source(
    model: Path | None, options: AskingOptions, *, is_brief: bool
) -> "AbstractContextManager[Suggester]":
    """`is_brief` holds for a given text, whereas standard input may stay open for days."""
    from nextword.model.loading import brief_use

    with brief_use() if is_brief else nullcontext():
        predictor = open_predictor(model, options)
    if options.personal:
        from nextword.file_kinds import Kind
        from nextword.outputs import Output

        lists = options.replacements, options.block, options.allow
        Output(options.personal, Kind.DICTIONARY).refuse_if_among(filter(None, lists))
    if options.personal or options.replacements:
        return predictor.session(options.personal, replacements=options.replacements)
    return nullcontext(predictor)


def _print_answer(
    found: "list[Suggestion] | dict[str, float]", as_json: bool, *, as_table: bool
) -> None:
    if isinstance(found, dict):
        shares = [(_KEY_NAMES.get(key, key), share) for key, share in found.items()]
        shares = [pair for pair in shares if pair[1] >= _LEAST_SHOWN or not as_table]
    else:
        shares = [(word, share) for word, share, _ in found]
    if as_json:
        print_json(found if isinstance(found, dict) else [one._asdict() for one in found])
    elif as_table:
        print_table([(name, f"{share:.1%}") for name, share in shares])
    else:
        print(*(name for name, _ in shares), sep="\t")
    sys.stdout.flush()


def _phrases(text: list[str] | None) -> Iterator[str]:
    if text:
        yield " ".join(text)
        return
    # Each line is answered before the next is read, so there is no sample to guess an encoding by.
    sys.stdin.reconfigure(encoding="utf-8-sig", errors="strict", newline=None)  # type: ignore[union-attr]
    try:
        for line in sys.stdin:
            yield line.removesuffix("\n")
    except UnicodeDecodeError as error:
        raise NextwordError("Standard input is not UTF-8. Convert it, with iconv say.") from error
