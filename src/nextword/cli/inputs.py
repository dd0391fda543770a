"""The options of commands that read a corpus."""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from nextword.cli.console import notify

if TYPE_CHECKING:
    from nextword.corpus import Reading
    from nextword.execution.resources import Resources
    from nextword.text.cleaning import Cleaning

Command = Callable[..., None]

_MOST_NOTES = 12

InputPaths = Annotated[
    list[str],
    typer.Argument(
        metavar="INPUT...",
        help="Files, folders, globs, archives, URLs, or - for standard input.",
        show_default=False,
    ),
]


def _option(panel: str, help_text: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=help_text, rich_help_panel=panel, **settings)


_reading = functools.partial(_option, "Reading")
_sampling = functools.partial(_option, "Sampling")
_cleaning = functools.partial(_option, "Cleaning")
_resources = functools.partial(_option, "Resources")

MemoryCap = Annotated[
    str | None,
    _resources(
        "Stay under a size such as 2GB, by using the disk.",
        metavar="SIZE",
        show_default="70% of what is free",
    ),
]
ScratchFolder = Annotated[
    str | None,
    _resources("Where temporary files go.", metavar="DIR", show_default="TMPDIR, or /var/tmp"),
]


def reading_options(
    lang: Annotated[
        str | None,
        _reading(
            "Such as en or de_DE; picks among the inputs. `mixed` takes all.",
            show_default="from the text",
        ),
    ] = None,
    encoding: Annotated[
        str | None, _reading("Such as utf-8 or cp1252.", show_default="from the bytes")
    ] = None,
    format: Annotated[
        str | None,
        _reading("Such as text, csv, tsv, json, html or mail.", show_default="from the file"),
    ] = None,
    column: Annotated[str | None, _reading("A table's text column, or a JSON field.")] = None,
    paragraphs: Annotated[bool, _reading("Join hard-wrapped lines.", "--paragraphs")] = False,
    repair: Annotated[bool, _reading("Undo mojibake, HTML entities and R's escapes.")] = True,
    first_lines: Annotated[
        int | None, _sampling("Read only this many lines of each source.")
    ] = None,
    sample: Annotated[float | None, _sampling("Keep this fraction of the lines.")] = None,
    sample_lines: Annotated[int | None, _sampling("Draw this many lines from each source.")] = None,
    seed: Annotated[int, _sampling("Decides which lines are drawn or set aside.")] = 0,
) -> "Reading":
    chosen = dict(locals())
    from nextword.corpus import Reading

    return Reading(**chosen)


def cleaning_options(
    drop_punctuation: Annotated[
        bool, _cleaning("Drop punctuation and emoji.", "--drop-punctuation")
    ] = False,
    drop_numbers: Annotated[bool, _cleaning("Drop numbers.", "--drop-numbers")] = False,
    drop_urls: Annotated[
        bool, _cleaning("Drop URLs, e-mail addresses and @handles.", "--drop-urls")
    ] = False,
    drop_profanity: Annotated[bool, _cleaning("Drop offensive words.", "--drop-profanity")] = False,
    drop_stop_words: Annotated[
        bool, _cleaning("Drop function words; bad for prediction.", "--drop-stop-words")
    ] = False,
    min_word_length: Annotated[int, _cleaning("Drop words with fewer characters.")] = 1,
    dictionary: Annotated[Path | None, _cleaning("Keep only the words of this file.")] = None,
    merge_misspellings: Annotated[
        bool, _cleaning("Correct rare slips for frequent words.", "--merge-misspellings")
    ] = False,
    ampersand_as_and: Annotated[
        bool, _cleaning("Read & as the word for it.", "--ampersand-as-and")
    ] = False,
    split_sentences: Annotated[
        bool, _cleaning("Make each sentence a line.", "--split-sentences")
    ] = False,
    drop_duplicates: Annotated[
        bool, _cleaning("Keep only the first of equal lines.", "--drop-duplicates")
    ] = False,
    drop_foreign: Annotated[
        bool, _cleaning("Drop lines in other languages.", "--drop-foreign")
    ] = False,
) -> "Cleaning":
    chosen = dict(locals())
    from nextword.text.cleaning import Cleaning

    return Cleaning(**chosen)


def resource_options(
    memory: MemoryCap = None,
    scratch: ScratchFolder = None,
    cluster: Annotated[
        str | None,
        _resources(
            "Count on this Dask scheduler's workers, which must reach the inputs and --scratch.",
            metavar="ADDRESS",
        ),
    ] = None,
) -> "Resources":
    chosen = dict(locals())
    from nextword.execution.resources import Resources

    return Resources(**chosen)


def option_groups(**groups: Callable[..., Any]) -> Callable[[Command], Command]:
    """Give a command the options of each group, and pass it what the group makes of them.

    With `@option_groups(reading=reading_options)`, the command takes a `reading: Reading`.
    """
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    def decorate(command: Command) -> Command:
        own = inspect.signature(command).parameters
        shown = [parameter for name, parameter in own.items() if name not in groups]
        shown += [parameter for group in members.values() for parameter in group.values()]

        def run(**values: Any) -> None:
            for name, group in groups.items():
                values[name] = group(**{option: values.pop(option) for option in members[name]})
            command(**values)

        run.__name__, run.__doc__ = command.__name__, command.__doc__
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in shown}
        by_keyword = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in shown]
        run.__signature__ = inspect.Signature(by_keyword)  # type: ignore[attr-defined]
        return run

    return decorate


def describe_repairs(repairs: Mapping[str, int]) -> str:
    return "; ".join(f"{what}: {count:,}" for what, count in repairs.items())


def notify_of_reading(notes: Sequence[str], repairs: Mapping[str, int] | None = None) -> None:
    for note in notes[:_MOST_NOTES]:
        notify(note)
    if len(notes) > _MOST_NOTES:
        notify(f"... and {len(notes) - _MOST_NOTES:,} more such notes.")
    if repairs:
        notify(f"Input: {describe_repairs(repairs)}")
