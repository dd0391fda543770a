"""How a file's language marks its comments and strings, as one regular expression.

Pygments knows some 500 languages, but its lexers take milliseconds a page and cannot resume in the
middle of a file. So a lexer is only asked which of the usual marks its language has.
"""

import functools
import re
from typing import NamedTuple

from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_by_name, find_lexer_class_for_filename
from pygments.token import Comment, String
from pygments.util import ClassNotFound

_LINE_MARKS = ["//", "--", "#", ";", "%", "!", '"', "'"]
_BLOCK_MARKS = {
    "/*": "*/",
    "<!--": "-->",
    "--[[": "]]",
    "(*": "*)",
    "{-": "-}",
    "#|": "|#",
    "#=": "=#",
    "<#": "#>",
    "=begin": "=end",
}
_QUOTES, _LONG_QUOTES = ['"', "'"], ['"""', "'''", "`"]
# The modules of Pygments whose languages are written in sentences.
_PROSE_LEXERS = {"markup", "special", "typst", "email"}

_MOST_JOINED_LINES = 100
"""Each key scans its comment from the start, so an endless one is taken in parts."""

_REST_OF_LINE = r"[^\r\n]*+"
_CHARACTER = r"'(?:\\.|[^'\\\r\n])'"
_MARKDOWN_CODE = (
    r"^[ \t>]*+(?P<fence>`{3,}+(?![^\r\n]*`)|~{3,}+)(?s:.*?)(?:^[ \t>]*+(?P=fence)[`~]*|\Z)"
    r"|(?P<ticks>`++)[^\r\n]*?(?:(?P=ticks)|(?=[\r\n])|\Z)"
)


class Syntax(NamedTuple):
    is_prose: bool
    """Whether what `pattern` does not match is prose, rather than code."""
    pattern: re.Pattern[str] | None = None
    """Matches comments, as the group `comment`, and the strings and code that hide their marks."""
    margin: re.Pattern[str] | None = None
    """Matches what opens each line of a comment."""
    closing: re.Pattern[str] | None = None


def syntax_of(language: str, file_name: str) -> Syntax:
    """A file of no known language is prose."""
    try:
        lexer = find_lexer_class_by_name(language)
    except ClassNotFound:
        lexer = find_lexer_class_for_filename(file_name)
    if lexer and lexer.name == "Markdown":
        return Syntax(True, re.compile(_MARKDOWN_CODE, re.MULTILINE))
    if not lexer or lexer.__module__.rpartition(".")[2] in _PROSE_LEXERS:
        return Syntax(True)
    return _code_syntax(lexer)


@functools.cache
def _code_syntax(lexer_class: type[Lexer]) -> Syntax:
    lexer = lexer_class(startinline=True)  # Or PHP's would wait for `<?php`.

    def kind(sample: str) -> tuple[str, ...]:
        """Return the type of the token that holds `words`."""
        tokens = lexer.get_tokens(f"\n{sample}\n")
        return next((kind for kind, text in tokens if "words" in text), ())

    def is_comment(sample: str) -> bool:
        return (found := kind(sample)) in Comment and found not in Comment.Preproc

    def is_string(quote: str) -> bool:
        # A lone quote inside tells a true triple quote from an empty string and another.
        string = f"{quote}some {quote[2:]} words{quote}"
        samples = [string] if kind("x = some words") in String else [string, f"x = {string}"]
        return any(kind(sample) in String for sample in samples)

    lines = [re.escape(mark) for mark in _LINE_MARKS if is_comment(f"{mark} some words")]
    blocks = {
        re.escape(opening): re.escape(closing)
        for opening, closing in _BLOCK_MARKS.items()
        if is_comment(f"{opening}\nsome words\n{closing}")
    }
    long_quotes = list(filter(is_string, _LONG_QUOTES))
    docstrings = [quote for quote in long_quotes if kind(f"{quote}words{quote}") in String.Doc]
    quotes = list(filter(is_string, _QUOTES))

    comments = [rf"{opening}(?s:.*?)(?:{closing}|\Z)" for opening, closing in blocks.items()]
    comments += [rf"^[ \t]*+r?{_long_string(quote)}" for quote in docstrings]
    comments += map(_line_comments, lines)
    strings = [_CHARACTER, *map(_long_string, long_quotes), *map(_string, quotes)]
    openings = [*blocks, *(f"r?{quote}" for quote in docstrings)]
    openings += [f"(?:{mark})+" for mark in lines]
    # After its mark, a comment may have more of them, as in `///`, `//!`, `/**` and ` * `.
    margin = rf"^[ \t]*(?:(?:{_any_of(openings)})[/!*-]*|\*+(?!\w))?[ \t]*"
    return Syntax(
        False,
        re.compile(f"(?P<comment>{_any_of(comments)})|{_any_of(strings)}", re.MULTILINE),
        re.compile(margin, re.MULTILINE),
        re.compile(_any_of([*blocks.values(), *docstrings])),
    )


def _any_of(patterns: list[str]) -> str:
    return "|".join(patterns) or "(?!)"


def _line_comments(mark: str) -> str:
    """Match comments on successive lines, since a sentence may run through them."""
    if mark in _QUOTES:  # Vim script has the same mark for strings.
        first = rf"^[ \t]*+{mark}"
    elif mark in ("//", re.escape("--")):  # But not in a URL or a regular expression.
        first = rf"(?<![:\\]){mark}"
    else:  # But not in `$#` or `page#top`, or as `#!`.
        first = rf"(?<![^\s)]){mark}(?!!/)"
    following = rf"\r?\n[ \t]*+{mark}{_REST_OF_LINE}"
    return rf"{first}{_REST_OF_LINE}(?:{following}){{0,{_MOST_JOINED_LINES}}}"


def _long_string(quote: str) -> str:
    return rf"{quote}(?s:\\.|.)*?(?:{quote}|\Z)"


def _string(quote: str) -> str:
    """Match a string, or one that is being typed. An apostrophe, as in `it's`, opens none."""
    inside = rf"(?:\\.|[^{quote}\\\r\n])*+"
    return rf"{quote}{inside}{quote}|(?<!\w){quote}{inside}"
