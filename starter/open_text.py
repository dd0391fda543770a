"""The openly licensed text in nltk_data, as a person would have typed it. NOTICE credits it."""

import re
from collections.abc import Iterator
from pathlib import Path

_TAG = re.compile(r"_[^_\s]*(?=\s|$)")
# MASC is split as in the Penn Treebank: `do n't`, `it 's`, `gon na`.
_SPLIT_WORD = re.compile(
    r"(?i) (?=(?:n['’]t|['’](?:s|m|d|re|ve|ll))\b)|(?<=\b(?:gon|wan)) (?=na\b)"
)
# In reviews these name the characters of films, and in speeches the offices of Congress.
_TITLED = re.compile(r"(?i)\b(?:mr|mrs|ms|dr) ?\.")
_SENTENCES_A_LINE = 4
_EVERYDAY = {"blog", "email", "ficlets", "jokes", "journal", "newspaper", "twitter"}
_UNLIKE_TYPING = {"spam", "movie-script", "technical"}
# Anonymised letters, and the speakers' labels of transcripts.
_PLACEHOLDER = re.compile(r"\b(?:Name|Address|Zip|Company)\b|\b[A-Z]{3,} ?:")


def masc(corpora: Path) -> tuple[list[str], list[str]]:
    """Return the lines to learn from, and those of every other everyday document, to set aside."""
    kept: list[str] = []
    aside: list[str] = []
    folder = corpora / "masc_tagged"
    for number, entry in enumerate((folder / "categories.txt").read_text("utf-8").splitlines()):
        name, genre = entry.split()
        if genre not in _UNLIKE_TYPING:
            text = _TAG.sub("", (folder / name).read_text("utf-8", errors="replace"))
            (aside if genre in _EVERYDAY and number % 2 else kept).extend(_masc_lines(text))
    return kept, aside


def _masc_lines(text: str) -> Iterator[str]:
    for paragraph in re.split(r"\n\s*\n", text):
        sentences = [_SPLIT_WORD.sub("", line) for line in paragraph.splitlines()]
        yield from _in_lines([one for one in sentences if one and not _PLACEHOLDER.search(one)])


def state_of_the_union(corpora: Path) -> Iterator[str]:
    for path in sorted(corpora.glob("state_union/*.txt")):
        lines = path.read_text("latin-1").splitlines()
        yield from (line for line in lines if not (line.isupper() or _TITLED.search(line)))


def movie_reviews(corpora: Path) -> Iterator[str]:
    """These are in small letters throughout, so training learns no spelling from them."""
    for path in sorted(corpora.glob("movie_reviews/*/*.txt")):
        sentences = path.read_text("utf-8").splitlines()
        yield from _in_lines([one for one in sentences if not _TITLED.search(one)])


def _in_lines(sentences: list[str]) -> Iterator[str]:
    for first in range(0, len(sentences), _SENTENCES_A_LINE):
        yield " ".join(sentences[first : first + _SENTENCES_A_LINE])
