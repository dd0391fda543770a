"""The openly licensed text in nltk_data, as a person would have typed it. NOTICE credits it."""

import re
from collections.abc import Iterator
from pathlib import Path

_TAG = re.compile(r"_[^_\s]*(?=\s|$)")
# MASC is split as in the Penn Treebank: `do n't`, `it 's`, `gon na`.
_SPLIT_WORD = re.compile(
    r"(?i) (?=(?:n['’]t|['’](?:s|m|d|re|ve|ll))\b)|(?<=\b(?:gon|wan)) (?=na\b)"
)
_SENTENCES_A_LINE = 4


def masc(corpora: Path) -> Iterator[str]:
    for path in sorted(corpora.glob("masc_tagged/*/*.txt")):
        text = _TAG.sub("", path.read_text("utf-8", errors="replace"))
        for paragraph in re.split(r"\n\s*\n", text):
            sentences = [_SPLIT_WORD.sub("", line) for line in paragraph.splitlines()]
            yield from _in_lines(sentences)


def state_of_the_union(corpora: Path) -> Iterator[str]:
    for path in sorted(corpora.glob("state_union/*.txt")):
        yield from path.read_text("latin-1").splitlines()


def movie_reviews(corpora: Path) -> Iterator[str]:
    """These are in small letters throughout, so training learns no spelling from them."""
    for path in sorted(corpora.glob("movie_reviews/*/*.txt")):
        yield from _in_lines(path.read_text("utf-8").splitlines())


def _in_lines(sentences: list[str]) -> Iterator[str]:
    for first in range(0, len(sentences), _SENTENCES_A_LINE):
        yield " ".join(sentences[first : first + _SENTENCES_A_LINE])
