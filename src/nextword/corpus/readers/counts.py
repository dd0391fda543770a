"""Telling counts from other numbers beside a text, and reading them."""

import re
import statistics
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from nextword.corpus.blocks import CountedText, Document
from nextword.corpus.readers.columns import choose_column, is_number, named_column
from nextword.corpus.streams import NoTextError
from nextword.errors import NextwordError

NO_COUNTS = "none"
"""The value of `--count-column` that reads each row once."""
MAX_COUNT = 10**15

_FEW_ROWS = 20
_COUNT_WORDS = "counts?|cnt|freq|frequency|occurrences|searches|anzahl|häufigkeit|fréquence"
_OWN_COUNT = re.compile(rf"((search|query|total|num|n|of|number|raw)[ _]?)*({_COUNT_WORDS})")
_MAY_COUNT = re.compile(
    rf"(.*[ _.])?({_COUNT_WORDS}|n|num|times|total|weight|hits|volume|impressions|clicks)([ _].*)?"
)
_GROUPED = re.compile(r"[1-9]\d{0,2}([,. '’_\xa0\u202f])\d{3}(\1\d{3})*")
_DECIMAL = re.compile(r"\d+([.,]\d+)?([eE]\+?\d{1,2})?")
_MISSING = ("", "-", "na", "n/a", "#n/a", "nan", "none", "null")
_TOTAL = re.compile(r"(?i)\W*((grand )?totals?|sum|summe|gesamt\w*|yhteensä|итого)\W*")


class Verdict(Enum):
    COUNTS = auto()
    DOUBTFUL = auto()
    OTHER = auto()


class CountColumn(NamedTuple):
    place: int | None = None
    doubt: str = ""
    """A sentence on a column that may hold counts, but is not taken for them."""


def parse_count(cell: str) -> int | None:
    """Return the whole number in `12`, `12.0`, `1,200` or `1.2e+03`, or else None."""
    cell = cell.strip()
    if _GROUPED.fullmatch(cell):
        cell = re.sub(r"\D", "", cell)
    if len(cell) > 30 or not _DECIMAL.fullmatch(cell):
        return None
    number = int(cell) if cell.isdecimal() else Decimal(cell.replace(",", "."))
    return int(number) if number == int(number) and number <= MAX_COUNT else None


def with_count(text: str, cell: str, name: str, repairs: Counter[str]) -> Iterator[CountedText]:
    """Yield a text with the count in `cell`, unless that is 0."""
    if cell.strip().casefold() in _MISSING:
        repairs["rows without a count taken once"] += 1
        yield CountedText(text, 1)
    elif count := parse_count(cell):
        yield CountedText(text, count)
    elif count == 0:
        repairs["rows with a count of 0 skipped"] += 1
    else:
        raise NextwordError(
            f"In {name}, the count of {text[:40]!r} is {cell[:40]!r}, which is not a whole number "
            f"from 0 to {MAX_COUNT:,}. Mend it, or give --count-column {NO_COUNTS}."
        )


def without_total(documents: Iterable[Document], repairs: Counter[str]) -> Iterator[Document]:
    """Leave out the row in which a spreadsheet adds up the counts above it."""
    total = 0
    for document in documents:
        if not isinstance(document, str):
            if document.times == total and _TOTAL.fullmatch(document.text):
                repairs["rows of totals skipped"] += 1
                continue
            total += document.times
        yield document


def are_single_words(texts: Sequence[str]) -> bool:
    return sum(len(text.split()) == 1 for text in texts) >= 0.9 * len(texts)


def judge_numbers(texts: Sequence[str], cells: Sequence[str]) -> Verdict:
    """Tell counts from ids, years, labels and ratings, where no header names them."""
    numbers = [parse_count(cell) for cell in cells if cell.strip()]
    counts = [number for number in numbers if number is not None]
    if len(counts) < max(0.9 * len(numbers), 1):
        return Verdict.DOUBTFUL if numbers and all(map(is_number, cells)) else Verdict.OTHER
    steps = [after - before for before, after in pairwise(counts)]
    is_long = len(counts) > _FEW_ROWS
    # Line and verse numbers go up by one. So may a few counts go down.
    numbering = max(steps.count(1), steps.count(-1) * is_long) > 0.7 * len(steps)
    if numbering or max(counts) < 2 or len(set(texts)) < 0.7 * len(texts):
        return Verdict.OTHER
    if is_long and min(steps) > 0:
        return Verdict.DOUBTFUL
    # Ids may fall too, but in a narrow range.
    falls = max(steps, default=1) <= 0 and counts[0] > counts[-1] * (5 if is_long else 1) > 0
    # A few texts are very frequent, and most are rare.
    is_skewed = max(counts) >= 10 * max(statistics.median_low(counts), 1)
    if falls or is_skewed or (are_single_words(texts) and _are_mostly_words(texts)):
        return Verdict.COUNTS
    return Verdict.DOUBTFUL


def is_count_name(name: str) -> bool:
    return bool(_OWN_COUNT.fullmatch(name.strip().casefold()))


def choose_columns(
    names: Sequence[str],
    columns: Sequence[Sequence[str]],
    wanted_text: str | None,
    wanted_counts: str | None,
    source: str,
) -> tuple[int, CountColumn]:
    """Return the place of a table's text, and its counts."""
    try:
        place = choose_column(names, columns, wanted_text, source)
    except NoTextError:
        # Single words are too short to show that they are text, unless they are counted.
        worded = [at for at, cells in enumerate(columns) if _are_mostly_words(cells)]
        if wanted_text is not None or len(worded) != 1:
            raise
        counts = choose_counts(names, columns, worded[0], wanted_counts, source)
        if counts == CountColumn() and wanted_counts is None:
            raise
        return worded[0], counts
    return place, choose_counts(names, columns, place, wanted_counts, source)


def _are_mostly_words(cells: Sequence[str]) -> bool:
    return sum(bool(cell.strip()) and not is_number(cell) for cell in cells) > len(cells) / 2


def _filled(cells: Sequence[str]) -> list[str]:
    return [cell for cell in cells if cell.strip().casefold() not in _MISSING]


def _are_mostly_numbers(cells: Sequence[str]) -> bool:
    return sum(map(is_number, cells)) > len(_filled(cells)) / 2


def choose_counts(
    names: Sequence[str],
    columns: Sequence[Sequence[str]],
    text_place: int,
    wanted: str | None,
    source: str,
) -> CountColumn:
    """Return the wanted column, or else the one that plainly says how often each text occurs."""
    labels = [name.strip() or str(number) for number, name in enumerate(names, 1)]
    if wanted is not None:
        place = named_column(labels, wanted)
        if place is None and wanted.isdecimal() and 1 <= int(wanted) <= len(names):
            place = int(wanted) - 1
        if place == text_place or (place is None and wanted != NO_COUNTS):
            others = ", ".join(label for at, label in enumerate(labels[:20]) if at != text_place)
            raise NextwordError(
                f"{source} has no column of counts {wanted!r}. Beside its text it has: "
                f"{others or 'nothing'}."
            )
        return CountColumn(place)
    verdicts = {
        place: _judge_column(names, columns, place, text_place)
        for place, cells in enumerate(columns)
        if place != text_place and _are_mostly_numbers(cells)
    }
    evident = [place for place, verdict in verdicts.items() if verdict is Verdict.COUNTS]
    if len(evident) == 1:
        return CountColumn(evident[0])
    possible = [labels[place] for place, verdict in verdicts.items() if verdict != Verdict.OTHER]
    if not possible:
        return CountColumn()
    return CountColumn(
        doubt=f"Each row of {source} is taken once. If column {' or '.join(possible[:5])} says "
        "how often its text occurs, name it with --count-column."
    )


def _judge_column(
    names: Sequence[str], columns: Sequence[Sequence[str]], place: int, text_place: int
) -> Verdict:
    name, text_name = (names[at].strip().casefold() for at in (place, text_place))
    cells = _filled(columns[place])
    if not text_name:
        verdict = judge_numbers(columns[text_place], columns[place])
        is_list = len(names) == 2 or (len(names) == 3 and are_single_words(columns[text_place]))
        return Verdict.DOUBTFUL if verdict is Verdict.COUNTS and not is_list else verdict
    stands_alone = sum(bool(other.strip()) for other in names) == 2
    # `word_count` counts a column of words, but is the length of a column of reviews.
    if is_count_name(name.removeprefix(text_name).strip(" _")) or (name == "n" and stands_alone):
        are_whole = sum(parse_count(cell) is not None for cell in cells) >= 0.9 * len(cells)
        return Verdict.COUNTS if are_whole else Verdict.DOUBTFUL
    if _MAY_COUNT.fullmatch(name):
        return Verdict.DOUBTFUL
    is_like_counts = judge_numbers(columns[text_place], columns[place]) is Verdict.COUNTS
    return Verdict.DOUBTFUL if stands_alone and name and is_like_counts else Verdict.OTHER
