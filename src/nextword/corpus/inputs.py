"""From what the user names (files, folders, globs, URLs, archives, strings) to streams."""

import glob
import itertools
import os
import re
import stat
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

from nextword.corpus.archives import members_of
from nextword.corpus.frames import FRAME_NAME, Frame, as_cell, is_frame, is_missing
from nextword.corpus.lines import BLOCK_SIZE, blocks_of
from nextword.corpus.names import GLOB, is_hidden
from nextword.corpus.streams import LocalFile, Spool, Stream, explained
from nextword.corpus.urls import remote_files
from nextword.errors import NextwordError
from nextword.files import Inputs

_NAME_SIGNS = re.compile(r"[/\\*]|\.\w{1,7}\s*$")
_DEEPEST_ARCHIVE = 4


@dataclass(frozen=True)
class Found:
    stream: Stream
    named: bool = True
    """False for what merely lay in a folder or an archive, or matched a glob."""
    strings: bool = False
    """True for strings from Python, which need no decoding or parsing."""
    repairs: Counter[str] = field(default_factory=Counter)
    through: str = ""
    """The name that the user gave, such as its folder's."""
    column: str | None = None
    """The column of a data frame that the strings are from."""
    groups: list[str] | None = None
    """For each of those strings, its value in the column of `--by`."""
    count_column: str | None = None
    counts: Sequence[str] = ()
    """For each string, its cell in that column."""
    doubt: str = ""


def find(
    inputs: Inputs, column: str | None, by: str | None = None, counts: str | None = None
) -> list[Found]:
    if isinstance(inputs, str | os.PathLike):
        return _find_named([inputs])
    if is_frame(inputs):
        return [_spool_frame(Frame(inputs), column, by, counts)]
    if isinstance(inputs, set | frozenset):
        inputs = sorted(inputs, key=str)
    if isinstance(inputs, list | tuple):
        return [_spool_strings(inputs)] if _are_sentences(inputs) else _find_named(inputs)
    if not isinstance(inputs, Iterable):
        raise NextwordError(f"Give file names or strings to read, not {type(inputs).__name__}.")
    items = iter(inputs)
    first = list(itertools.islice(items, 1))
    if first and isinstance(first[0], os.PathLike):
        return _find_named(sorted([*first, *items], key=str))
    if first and _NAME_SIGNS.search(str(first[0])) and os.path.isfile(str(first[0])):  # noqa: PTH113
        raise NextwordError(f"{first[0]} is a file, not a text. Give file names in a list.")
    return [_spool_strings(itertools.chain(first, items))]


def _are_sentences(items: list[Any] | tuple[Any, ...]) -> bool:
    """Tell a list of texts from a list of names, taking any doubt to mean names."""
    if len(items) < 2 or any(isinstance(item, os.PathLike) for item in items):
        return False
    head = [item for item in items[:1000] if isinstance(item, str) and item.strip()]
    sentences = sum(len(item.split()) >= 3 and not _NAME_SIGNS.search(item) for item in head)
    return sentences > len(head) / 2 and not any(map(os.path.exists, filter(_has_letters, head)))


def _has_letters(item: str) -> bool:
    return any(map(str.isalpha, item))


def _spool_frame(frame: Frame, column: str | None, by: str | None, counts: str | None) -> Found:
    name, count_column, doubt = frame.choose(column, counts)
    found = _spool_strings(frame.values(name), FRAME_NAME)

    def beside(other: str, option: str) -> list[str]:
        rows = zip(frame.values(name), frame.values(other, option), strict=False)
        cells = [as_cell(value) for text, value in rows if isinstance(text, str)]
        if len(cells) + found.repairs.total() != sum(1 for _ in frame.values(name)):
            raise NextwordError(f"The columns {name} and {other} differ in length.")
        return cells

    return replace(
        found,
        column=name,
        groups=None if by is None else beside(by, "by"),
        count_column=count_column,
        counts=() if count_column is None else beside(count_column, "count_column"),
        doubt=doubt,
    )


def _spool_strings(items: Iterable[Any], name: str = "the given text") -> Found:
    repairs: Counter[str] = Counter()

    def strings() -> Iterator[str]:
        for number, item in enumerate(items, 1):
            if isinstance(item, str):
                yield item.rstrip("\r\n")
            elif is_missing(item):
                repairs["missing values skipped"] += 1
            else:
                kind = type(item).__name__
                raise NextwordError(f"Item {number:,} of the input is {kind}, not a string.")

    return Found(Spool(name, blocks_of(strings())), strings=True, repairs=repairs)


def _find_named(names: Iterable[Any]) -> list[Found]:
    found: dict[object, Found] = {}
    for name in names:
        if not isinstance(name, str | os.PathLike):
            raise NextwordError(f"{name!r:.60} is not a file name. For texts, pass iter(texts).")
        for item in _expand(os.fspath(name)):
            # A file that two globs match is still read once.
            key = item.stream.path if isinstance(item.stream, LocalFile) else item.stream.name
            found.setdefault(key, replace(item, through=os.fspath(name)))
    if not found:
        raise NextwordError("There is nothing to read. Name a file, a folder or an archive.")
    return [member for item in found.values() for member in _unpack(item)]


def _expand(name: str) -> list[Found]:
    if name == "-":
        return [_spool_pipe("standard input", sys.stdin.buffer)]
    if re.match(r"\w{2,}(::|://)", name):
        streams = remote_files(name)
        return [Found(stream, named=stream.name == name) for stream in streams]
    path = os.path.expanduser(name)  # noqa: PTH111 (Path("") would mean the current folder)
    if os.path.lexists(path):
        return _expand_path(Path(path), named=True)
    if GLOB.search(name) and (matches := sorted(glob.glob(path, recursive=True))):  # noqa: PTH207
        return [item for match in matches for item in _expand_path(Path(match), named=False)]
    hint = "Check the name, or pass texts as iter(texts)." if " " in name else "Check the name."
    raise NextwordError(f"Cannot read {name[:200] or repr(name)}: no such file or folder. {hint}")


def _expand_path(path: Path, *, named: bool) -> list[Found]:
    with explained(str(path)):
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            # A link to a folder may lead in a circle.
            children = [
                child
                for child in sorted(path.iterdir())
                if not is_hidden(child.name) and not _leads_back(child)
            ]
            found = [item for child in children for item in _expand_path(child, named=False)]
            if named and not found:
                raise NextwordError(f"The folder {path} holds no files.")
            return found
        if stat.S_ISREG(status.st_mode):
            return [Found(LocalFile(str(path), status.st_size, path.resolve()), named)]
        if not named:
            return []
        with path.open("rb") as pipe:
            return [_spool_pipe(str(path), pipe)]


def _leads_back(path: Path) -> bool:
    return path.is_symlink() and path.resolve() in map(Path.resolve, path.absolute().parents)


def _spool_pipe(name: str, pipe: IO[bytes]) -> Found:
    return Found(Spool(name, iter(lambda: pipe.read(BLOCK_SIZE), b"")))


def _unpack(item: Found, depth: int = 0) -> list[Found]:
    # A damaged document is then skipped or refused like any other, and not as a broken archive.
    is_document = item.stream.extension in ("docx", "xlsx")
    members = {} if is_document else members_of(item.stream)
    if members and depth == _DEEPEST_ARCHIVE:
        raise NextwordError(
            f"{item.stream.name} lies inside {depth} other archives, which is the limit. "
            "Unpack the outer ones first."
        )
    return [
        found
        for path, member in members.items()
        if not is_hidden(path)
        for found in _unpack(replace(item, stream=member, named=False), depth + 1)
    ] or [item]
