"""Small corpora of several kinds, each with text to learn from and other documents to type."""

import ast
import re
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path
from random import Random
from typing import NamedTuple


class SmallCorpus(NamedTuple):
    name: str
    to_learn: list[str]
    to_type: list[str]


def for_testing(corpora: Path) -> list[SmallCorpus]:
    """`corpora` is the folder of that name in nltk_data."""
    news = _shuffled(corpora.glob("reuters/training/*"))
    return [
        _docstrings("sklearn"),
        _books(corpora, ["austen-emma"], "austen-persuasion"),
        SmallCorpus("Reuters", _lines(news[:2000], r"\n {6}"), _lines(news[-200:], r"\n {6}")),
    ]


def for_fitting(corpora: Path) -> list[SmallCorpus]:
    """Nothing is reported on these, and the starter model has seen none of them."""
    return [
        _docstrings("pandas"),
        _books(corpora, ["chesterton-ball", "chesterton-thursday"], "chesterton-brown"),
        _one_book(corpora, "bryant-stories"),
        _one_book(corpora, "chesterton-thursday"),
    ]


def paragraphs(text: str, gap: str = r"\n\s*\n") -> Iterator[str]:
    return (" ".join(words) for part in re.split(gap, text) if (words := part.split()))


def take(lines: Iterable[str], words: int) -> list[str]:
    """Return the first lines that together have so many words."""
    taken = []
    for line in lines:
        taken.append(line)
        if (words := words - len(line.split())) <= 0:
            break
    return taken


def _lines(files: Iterable[Path], gap: str = r"\n\s*\n") -> list[str]:
    return [line for file in files for line in paragraphs(file.read_text("latin-1"), gap)]


def _shuffled(files: Iterable[Path]) -> list[Path]:
    ordered = sorted(files)
    return Random(0).sample(ordered, len(ordered))


def _books(corpora: Path, learned: list[str], typed: str) -> SmallCorpus:
    *books, other = (corpora / f"gutenberg/{name}.txt" for name in [*learned, typed])
    return SmallCorpus(typed.partition("-")[0].title(), _lines(books), _scattered(_lines([other])))


def _one_book(corpora: Path, name: str) -> SmallCorpus:
    lines = _lines([corpora / f"gutenberg/{name}.txt"])
    cut = len(lines) * 3 // 4
    return SmallCorpus(name, lines[:cut], _scattered(lines[cut:]))


def _scattered(lines: list[str]) -> list[str]:
    return Random(0).sample(lines, len(lines))


def _docstrings(package: str) -> SmallCorpus:
    """Leave out examples, and lines without prose."""
    folder = Path(find_spec(package).origin).parent
    files = _shuffled(file for file in folder.rglob("*.py") if "tests" not in file.parts)

    def prose(own: list[Path]) -> list[str]:
        nodes = (node for file in own for node in ast.walk(ast.parse(file.read_bytes())))
        documented = ast.Module | ast.ClassDef | ast.FunctionDef
        texts = (ast.get_docstring(node) or "" for node in nodes if isinstance(node, documented))
        lines = (line for text in texts for line in paragraphs(re.sub(r"-{3,}", "\n\n", text)))
        return [line for line in lines if ">>>" not in line and len(line.split()) > 3]

    tested = len(files) // 5
    return SmallCorpus(package, prose(files[tested:]), _scattered(prose(files[:tested])))
