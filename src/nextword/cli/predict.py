"""`nextword predict` and `nextword suggest`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nextword.cli.console import print_json, print_table
from nextword.cli.models import (
    ModelPath,
    OpeningOptions,
    open_predictor,
)
from nextword.cli.options import AsJson, with_option_groups
from nextword.errors import NextwordError

if TYPE_CHECKING:
    from nextword.prediction.predictor import Predictor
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
Count = Annotated[int, typer.Option("-k", help="How many words.")]
Choices = Annotated[
    list[str] | None,
    typer.Option("--choices", metavar="A,B,...", help="Put these in order, instead of all words."),
]
Personal = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Use this personal dictionary; see `nextword words`."),
]
Replacements = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Abbreviations, such as: brb, be right back")
]


@with_option_groups
def predict(
    text: Text = None,
    model: ModelPath = None,
    k: Count = 3,
    choices: Choices = None,
    as_json: AsJson = False,
    *,
    opening: OpeningOptions,
    personal: Personal = None,
    replacements: Replacements = None,
) -> None:
    """Print the likeliest words after a finished phrase."""
    with _opening_for(text):
        predictor = open_predictor(model, opening)
    listed = [word for part in ",".join(choices or ()).split(",") if (word := part.strip())]
    if choices and not listed:
        raise NextwordError("--choices takes words with commas between them, such as week,cat.")
    with _for_user(predictor, personal, replacements, opening) as source:
        if listed:
            _answer(text, lambda phrase: source.rank(phrase, listed), as_json)
        else:
            _answer(text, lambda phrase: source.predict(phrase, k), as_json)


@with_option_groups
def suggest(
    text: Text = None,
    model: ModelPath = None,
    k: Count = 3,
    after: Annotated[str, typer.Option(metavar="TEXT", help="The text after the cursor.")] = "",
    phrases: Annotated[bool, typer.Option("--phrases", help="Offer several words each.")] = False,
    letters: Annotated[bool, typer.Option("--letters", help="Give every next character.")] = False,
    as_json: AsJson = False,
    *,
    opening: OpeningOptions,
    personal: Personal = None,
    replacements: Replacements = None,
) -> None:
    """Print the words to offer at the end of a text, completing a half-typed one."""
    if bool(after) + phrases + letters > 1:
        raise NextwordError("Give only one of --after, --phrases and --letters.")
    with _opening_for(text):
        predictor = open_predictor(model, opening)
    with _for_user(predictor, personal, replacements, opening) as source:
        if letters:
            _answer_letters(text, source.letters, as_json)
        elif phrases:
            _answer(text, lambda phrase: source.phrases(phrase, k), as_json)
        else:
            _answer(text, lambda phrase: source.suggest(phrase, k, after=after), as_json)


def _opening_for(text: list[str] | None) -> AbstractContextManager[None]:
    """A given text is answered at once, whereas standard input may stay open for days."""
    from nextword.model.loading import brief_use

    return brief_use() if text else nullcontext()


def _for_user(
    predictor: "Predictor",
    personal: Path | None,
    replacements: Path | None,
    opening: OpeningOptions,
) -> "AbstractContextManager[Suggester]":
    if personal:
        from nextword.file_kinds import Kind
        from nextword.outputs import Output

        Output(personal, Kind.DICTIONARY).refuse_if_among(
            filter(None, [replacements, opening.block, opening.allow])
        )
    if personal or replacements:
        return predictor.session(personal, replacements=replacements)
    return nullcontext(predictor)


def _answer(
    text: list[str] | None, ask: Callable[[str], "list[Suggestion]"], as_json: bool
) -> None:
    for phrase in [" ".join(text)] if text else _piped_phrases():
        suggestions = ask(phrase)
        if as_json:
            print_json([suggestion._asdict() for suggestion in suggestions])
        elif text:
            print_table([(word, f"{probability:.1%}") for word, probability, _ in suggestions])
        else:
            print(*(suggestion.word for suggestion in suggestions), sep="\t")
        sys.stdout.flush()


def _answer_letters(
    text: list[str] | None, ask: Callable[[str], dict[str, float]], as_json: bool
) -> None:
    for phrase in [" ".join(text)] if text else _piped_phrases():
        shares = ask(phrase)
        if as_json:
            print_json(shares)
        elif text:
            shown = {_KEY_NAMES.get(key, key): p for key, p in shares.items() if p >= _LEAST_SHOWN}
            print_table([(key, f"{share:.1%}") for key, share in shown.items()])
        else:
            print(*(_KEY_NAMES.get(key, key) for key in shares), sep="\t")
        sys.stdout.flush()


def _piped_phrases() -> Iterator[str]:
    # Each line is answered before the next is read, so there is no sample to guess an encoding by.
    sys.stdin.reconfigure(encoding="utf-8-sig", errors="strict", newline=None)  # type: ignore[union-attr]
    try:
        for line in sys.stdin:
            yield line.removesuffix("\n")
    except UnicodeDecodeError as error:
        raise NextwordError("Standard input is not UTF-8. Convert it, with iconv say.") from error
