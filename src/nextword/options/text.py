"""How inputs are read, sampled and cleaned."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from nextword.files import PathLike
from nextword.options.declaring import Help, OptionGroup

INPUTS = Help(
    "Files, folders, globs, archives, URLs, or - for standard input.",
    parse_as=list[str],
    metavar="INPUT...",
    show_default=False,
)
_reading = partial(Help, rich_help_panel="Reading")
_detected = partial(_reading, show_default="from the file")
_sampling = partial(Help, rich_help_panel="Sampling")
_cleaning = partial(Help, rich_help_panel="Cleaning")
_STOP_WORDS = _cleaning(
    "Your own, to drop: a file, or words with commas. With + in front, beside the built-in ones. "
    "`explore` drops them only with --drop-stop-words.",
    parse_as=str,
    metavar="LIST",
)


@dataclass(frozen=True, kw_only=True)
class ReadingOptions(OptionGroup):
    lang: Annotated[
        str | None, _detected("Such as en or de_DE; picks among the inputs. `mixed` takes all.")
    ] = None
    encoding: Annotated[str | None, _detected("Such as utf-8 or cp1252.")] = None
    format: Annotated[str | None, _detected("Such as text, csv, tsv, json, html or mail.")] = None
    column: Annotated[str | None, _reading("A table's text column, or a JSON field.")] = None
    by: Annotated[
        str | None, _reading("Split a table into sources by this column.", metavar="COLUMN")
    ] = None
    count_column: Annotated[
        str | None, _detected("The column that says how often each row counts, or `none`.")
    ] = None
    paragraphs: Annotated[bool, _reading("Join hard-wrapped lines.")] = False
    repair: Annotated[bool, _reading("Undo mojibake, HTML entities and R's escapes.")] = True
    first_lines: Annotated[int | None, _sampling("Read only so many lines of each source.")] = None
    sample: Annotated[float | None, _sampling("Keep this fraction of the lines.")] = None
    sample_lines: Annotated[int | None, _sampling("Draw this many lines from each source.")] = None
    seed: Annotated[int, _sampling("Decides which lines are drawn or set aside.")] = 0


@dataclass(frozen=True, kw_only=True)
class CleaningOptions(OptionGroup):
    drop_punctuation: Annotated[bool, _cleaning("Drop punctuation and emoji.")] = False
    drop_numbers: Annotated[bool, _cleaning("Drop numbers.")] = False
    drop_urls: Annotated[bool, _cleaning("Drop URLs, e-mail addresses and @handles.")] = False
    drop_profanity: Annotated[bool, _cleaning("Drop offensive words.")] = False
    drop_stop_words: Annotated[bool, _cleaning("Drop function words; bad for prediction.")] = False
    stop_words: Annotated[PathLike | Collection[str] | None, _STOP_WORDS] = None
    min_word_length: Annotated[int, _cleaning("Drop words with fewer characters.")] = 1
    dictionary: Annotated[PathLike | None, _cleaning("Keep only the words of this file.")] = None
    merge_misspellings: Annotated[bool, _cleaning("Correct rare slips for frequent words.")] = False
    ampersand_as_and: Annotated[bool, _cleaning("Read & as the word for it.")] = False
    split_sentences: Annotated[bool, _cleaning("Make each sentence a line.")] = False
    drop_duplicates: Annotated[bool, _cleaning("Keep only the first of equal lines.")] = False
    drop_foreign: Annotated[bool, _cleaning("Drop lines in other languages.")] = False
