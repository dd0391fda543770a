"""Hard-wrapped prose: telling it, and joining its lines again."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

from nextword.corpus.lines import LONGEST_LINE

_SENTENCE_END = re.compile(r"""[.!?:…。！？]["'”’»)]*$""")
_LIST_ITEM = re.compile(r"[-*•▪◦–>|]|\d{1,2}[.)] ")
_NARROWEST, _WIDEST = 40, 120


def paragraphs_of(lines: Iterable[str]) -> Iterator[str]:
    """Join all the lines up to an empty one."""
    paragraph: list[str] = []
    size = 0
    for line in map(str.strip, lines):
        if line:
            paragraph.append(line)
            size += len(line) + 1
        if paragraph and (not line or size > LONGEST_LINE):
            yield " ".join(paragraph)
            paragraph, size = [], 0
    if paragraph:
        yield " ".join(paragraph)


def unwrap(lines: Iterable[str], width: int) -> Iterator[str]:
    """Join only lines that were broken at the margin, so that headings and lists stay apart."""
    paragraph: list[str] = []
    for line in map(str.strip, itertools.chain(lines, [""])):
        if paragraph and not _runs_on(paragraph[-1], line, width):
            yield " ".join(paragraph)
            paragraph = []
        if line:
            paragraph.append(line)


def width_of(lines: Sequence[str]) -> int:
    """Return the length of a full line, leaving out the few that stick out."""
    lengths = sorted(len(line) for line in lines if line)
    return max(lengths[len(lengths) * 9 // 10] if lengths else 0, _NARROWEST)


def is_hard_wrapped(lines: Sequence[str]) -> bool:
    width = width_of(lines)
    if width > _WIDEST or not any(". " in line for line in lines):
        return False
    filled = [line for line in lines if line.strip()]
    broken_sentences = sum(
        len(line) > 0.8 * width and following[:1].islower() and not _SENTENCE_END.search(line[-4:])
        for line, following in itertools.pairwise(map(str.strip, lines))
    )
    return broken_sentences >= max(3, 0.3 * len(filled))


def _runs_on(line: str, following: str, width: int) -> bool:
    if not following or _LIST_ITEM.match(following) or line.startswith(">"):
        return False
    if following[0].islower():
        return len(line) > 0.4 * width
    with_next_word = len(line) + 1 + len(following.split(maxsplit=1)[0])
    is_full = with_next_word > 0.85 * width and len(line) < 1.5 * width
    return is_full and not _SENTENCE_END.search(line[-4:])
