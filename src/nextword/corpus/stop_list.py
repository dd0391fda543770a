"""Reading the user's own stop words."""

import csv
import os
import re

from nextword.corpus.inputs import find
from nextword.corpus.lines import lines_of
from nextword.corpus.reading import Reading
from nextword.corpus.source import examine
from nextword.errors import NextwordError
from nextword.text.stopwords import ADDED, stop_words
from nextword.text.tokenizer import MARKERS, tokenize

MAX_WORDS = 200_000

_FILE_NAME = re.compile(r"[/\\]|\.\w{2,4}$")
# Snowball's lists put a bar before a comment. `#ad` alone is a hashtag.
_COMMENT = re.compile(r"(^|\s)(#(\W|$)|\|).*|^#\w+ \w.*")
_HEADING = re.compile(r"(?i)\s*((stop[ _]?)?words?|terms?|tokens?|text)\s*")


def stop_list_file(listed: object) -> str | None:
    """Return the file that `Cleaning.stop_words` names, or None if it holds the words itself."""
    if not isinstance(listed, str) or listed.endswith(","):
        return None
    name = listed.removeprefix(ADDED)
    # A lone `english` is a mistaken name rather than a list of one word.
    is_words = ("," in name or name != listed) and not _FILE_NAME.search(name)
    return None if is_words and not os.path.exists(name) else name  # noqa: PTH110


def read_stop_words(listed: object, language: str) -> frozenset[str]:
    """Return the case-folded words that `Cleaning.stop_words` stands for."""
    if listed is None:
        return stop_words(language)
    name = stop_list_file(listed)
    tokens = set(tokenize(str(listed).replace(",", " ") if name is None else _read(name)))
    words = {token.casefold() for token in tokens - {*MARKERS} if any(map(str.isalpha, token))}
    return frozenset(words) | (stop_words(language) if str(listed).startswith(ADDED) else set())


def _read(name: str) -> str:
    try:
        files = find(name, None)
    except NextwordError as error:
        raise NextwordError(
            f"{error} --stop-words takes a file, or words with commas between them."
        ) from error
    lines: list[str] = []
    for found in files:
        own = []
        for line in lines_of(examine(found, Reading(format="text"))[0].blocks()):
            own.append(_COMMENT.sub("", line))
            if len(lines) + len(own) > MAX_WORDS:
                raise NextwordError(f"{name} has over {MAX_WORDS:,} lines. Name a shorter list.")
        lines += _word_column(own) if found.stream.extension in ("csv", "tsv") else own
    return "\n".join(lines).replace(",", " ")


def _word_column(lines: list[str]) -> list[str]:
    """Return the cells under a heading such as `word`, or without one the whole lines."""
    header, *rows = csv.reader(re.sub(r"[;\t]", ",", line) for line in lines)
    place = next((at for at, cell in enumerate(header) if _HEADING.fullmatch(cell)), None)
    return lines if place is None else [row[place] for row in rows if place < len(row)]
