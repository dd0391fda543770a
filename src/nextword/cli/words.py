"""`nextword words`: the personal dictionary."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nextword.cli.console import (
    notify,
    notify_of_reading,
    print_json,
    print_table,
)
from nextword.cli.models import (
    ModelPath,
    open_predictor,
)
from nextword.cli.options import AsJson, InputPaths, with_option_groups
from nextword.errors import NextwordError
from nextword.options.text import ReadingOptions

if TYPE_CHECKING:
    from nextword.personal.dictionary import Dictionary

app = typer.Typer(no_args_is_help=True, help="See and change a personal dictionary.")

Personal = Annotated[
    Path, typer.Option("--personal", "-p", metavar="FILE", help="The personal dictionary.")
]
Words = Annotated[
    list[str],
    typer.Argument(
        metavar="ENTRY...", help="Words, emoji, or phrases in quotes.", show_default=False
    ),
]


@app.command("list")
def list_(personal: Personal, as_json: AsJson = False) -> None:
    """List the added and blocked words, then the learned ones."""
    with _open(personal) as dictionary:
        entries = dictionary.words()
        if dictionary.paused:
            notify("Learning is paused.")
    if as_json:
        print_json([entry._asdict() for entry in entries])
    elif entries:
        print_table(
            [
                (word, f"{count:,}", "blocked" if blocked else "added" if added else "")
                for word, count, blocked, added in entries
            ]
        )
    else:
        notify(f"{personal} has no words.")


@app.command()
def add(words: Words, personal: Personal) -> None:
    """Offer these entries from now on, as written."""
    with _open(personal, words, create=True) as dictionary:
        for word in words:
            dictionary.add(word)


@app.command()
def block(words: Words, personal: Personal) -> None:
    """Never offer these words or complete these phrases."""
    with _open(personal, words, create=True) as dictionary:
        for word in words:
            dictionary.block(word)


@app.command()
def unblock(words: Words, personal: Personal) -> None:
    """Lift these blocks, and keep what was learned."""
    with _open(personal, words) as dictionary:
        for word in words:
            if not dictionary.unblock(word):
                notify(f"{word} was not blocked.")


@app.command()
def forget(words: Words, personal: Personal) -> None:
    """Remove every trace of these entries, and lift their blocks."""
    with _open(personal, words) as dictionary:
        for word in words:
            if not dictionary.forget(word):
                notify(f"{word} was not listed. To hide a word of the model's, block it.")


@app.command()
@with_option_groups
def learn(
    inputs: InputPaths, personal: Personal, model: ModelPath = None, *, reading: ReadingOptions
) -> None:
    """Learn words and phrases from your own documents."""
    predictor = open_predictor(model)
    from nextword.corpus import Reading, open_corpus
    from nextword.prediction.session import MAX_LEARNED_CHARACTERS

    corpus = open_corpus(inputs, Reading.of(reading))
    with predictor.session(personal) as session:
        if session.paused:
            raise NextwordError("Learning is paused. Start it again with `nextword words resume`.")
        for source in corpus.sources:
            for block in source.blocks():
                if len(text := block.decode()) <= MAX_LEARNED_CHARACTERS:
                    session.learn(text)
                else:
                    raise NextwordError(f"{source.name} has too long a line. Break it up.")
        notify_of_reading(corpus.notes(), corpus.repairs())
        notify(f"{personal} has {len(session.words()):,} words.")


@app.command()
def export(
    personal: Personal,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", show_default="standard output")
    ] = None,
) -> None:
    """Write the words and phrases as JSON."""
    from nextword.file_kinds import Kind
    from nextword.outputs import Output

    if output:
        Output(output, Kind.WORDS).check([personal])
    with _open(personal) as dictionary:
        contents = dictionary.export()
    if output is None:
        print(contents, end="")
        return
    with Output(output, Kind.WORDS).open() as file:
        Path(file.name).chmod(0o600)
        file.write(contents.encode())


@app.command()
def wipe(
    personal: Personal,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False,
) -> None:
    """Forget everything."""
    with _open(personal) as dictionary:
        if yes or typer.confirm(f"Forget all that is in {personal}?", abort=True, err=True):
            dictionary.wipe()


@app.command()
def pause(personal: Personal) -> None:
    """Stop learning, but go on offering what was learned."""
    with _open(personal) as dictionary:
        dictionary.paused = True


@app.command()
def resume(personal: Personal) -> None:
    """Learn again after a pause."""
    with _open(personal) as dictionary:
        dictionary.paused = False


def _open(
    path: Path, words: list[str] | None = None, *, create: bool = False
) -> "closing[Dictionary]":
    """Open a dictionary once all `words` are found valid, so that a command does all or nothing."""
    if not (create or path.expanduser().exists()):
        raise NextwordError(f"{path} does not exist. `nextword words add` or `learn` makes it.")
    from nextword.personal.dictionary import Dictionary
    from nextword.personal.entries import checked_entry

    for word in words or []:
        checked_entry(word)
    return closing(Dictionary(path))
