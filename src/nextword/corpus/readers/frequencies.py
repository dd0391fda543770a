"""Frequency lists: `word count`, `count word` as from `uniq -c`, and Keyman's TSV."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from nextword.corpus.blocks import CountedText
from nextword.corpus.input_file import InputFile
from nextword.corpus.readers.columns import PROSE_WORDS, wordiness
from nextword.corpus.readers.counts import Verdict, are_single_words, judge_numbers, with_count

_NUMBER = r"(?P<count>-?\d[\d,.'’\xa0\u202f]*(?:[eE][-+]?\d+)?)"
_TEXT = r"(?P<text>[^\t]*?[^\s])"
_TAB_SEPARATED = re.compile(rf"(?:\d+\t)?{_TEXT} *\t *{_NUMBER} *(?:\t(?P<comment>.*))?")
_PUNCTUATED = re.compile(rf"{_TEXT} *[,;:|] *{_NUMBER}")
_ENDS_IN_THOUSANDS = re.compile(r"[^\W\d] +\d{1,3}(,\d{3})+$")
_LAYOUTS = (
    _TAB_SEPARATED,
    _PUNCTUATED,
    re.compile(rf"{_TEXT} +{_NUMBER}"),
    re.compile(rf"{_NUMBER}(?<![,.])[ \t]+{_TEXT}"),
)
_LONGEST_ENTRY = 300
_SAMPLE_LINES = 1000
_TITLE_LINES = 5


class _Shape(NamedTuple):
    layout: re.Pattern[str]
    verdict: Verdict
    top_lines: int
    """The lines of a title or a header."""


def judge(lines: list[str]) -> Verdict:
    """Tell from its first lines whether a text is a frequency list."""
    return _best_shape(lines).verdict


def read(file: InputFile) -> Iterator[CountedText]:
    layout, _, top_lines = _best_shape(file.sample[0])
    file.count_column = ""
    for number, line in enumerate(map(str.strip, file.lines())):
        if not line or _is_comment(line, layout):
            continue
        if number < top_lines:
            file.repairs["lines above the list skipped"] += 1
            continue
        match = _match(layout, line)
        text, cell = (match["text"], match["count"]) if match else [*line.split("\t"), ""][:2]
        yield from with_count(text, cell, file.name, file.repairs)


def _best_shape(lines: list[str]) -> _Shape:
    lines = [line.strip() for line in lines[:_SAMPLE_LINES]]
    # Most text is told at once by its lack of numbers.
    numbered = sum(line[:1].isdigit() or line[-1:].isdigit() or "\t" in line for line in lines)
    if numbered < sum(bool(line) and line[0] != "#" for line in lines) / 3:
        return _Shape(_TAB_SEPARATED, Verdict.OTHER, 0)
    shapes = (_shape(lines, layout) for layout in _LAYOUTS)
    return min(shapes, key=lambda shape: shape.verdict.value)


def _shape(lines: list[str], layout: re.Pattern[str]) -> _Shape:
    entries = [
        (number, line, _match(layout, line))
        for number, line in enumerate(lines)
        if line and not _is_comment(line, layout)
    ]
    first = next((at for at, entry in enumerate(entries[: _TITLE_LINES + 1]) if entry[2]), 0)
    # Keyman lets any word go without a count, the first too.
    if layout is _TAB_SEPARATED and all(len(line.split()) == 1 for _, line, _ in entries[:first]):
        first = 0
    matches = [match for _, _, match in entries[first:] if match]
    texts = [match["text"] for match in matches]
    others = [line for _, line, match in entries[first:] if not match]
    fits = len(others) <= len(matches) / 20
    if layout is _TAB_SEPARATED:
        fits = fits or are_single_words([line.partition("\t")[0] for line in others])
        # Prose in a third column is a table's text, and no comment.
        fits = fits and wordiness([match["comment"] or "-" for match in matches]) < PROSE_WORDS
    if not fits or len(matches) <= max(first, 1):
        return _Shape(layout, Verdict.OTHER, 0)
    verdict = judge_numbers(texts, [match["count"] for match in matches])
    # A few phrases may end in falling numbers by chance: `iphone 15`, `windows 11`, `xbox one 1`.
    is_scant = len(matches) < 3 and not are_single_words(texts) and layout is not _TAB_SEPARATED
    if verdict is Verdict.COUNTS and is_scant:
        verdict = Verdict.DOUBTFUL
    return _Shape(layout, verdict, entries[first][0])


def _match(layout: re.Pattern[str], line: str) -> re.Match[str] | None:
    match = layout.fullmatch(line) if len(line) <= _LONGEST_ENTRY else None
    # The comma in `the 1,200` separates nothing.
    return None if layout is _PUNCTUATED and _ENDS_IN_THOUSANDS.search(line[-30:]) else match


def _is_comment(line: str, layout: re.Pattern[str]) -> bool:
    """A hashtag with a count is an entry."""
    return line[0] == "#" and (line[1:2] in " #" or not _match(layout, line))
