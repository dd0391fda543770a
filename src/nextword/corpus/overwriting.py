"""Finding a command's inputs, and making sure that none of its outputs would overwrite one."""

import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from nextword.corpus.inputs import Found, find
from nextword.corpus.reading import Reading
from nextword.corpus.stop_list import stop_list_file
from nextword.file_kinds import Kind, kind_of
from nextword.files import Inputs, PathLike
from nextword.outputs import InputFile, Output, check_outputs
from nextword.text.cleaning import Cleaning

# Text and counts are missing here: in an input folder, they may be what the user means to read.
_NEVER_READ = (Kind.MODEL, Kind.REPORT, Kind.FREQUENCIES, Kind.CHART)
_NAMES_CHECKED_EARLY = 1000


def find_inputs(
    inputs: Inputs, reading: Reading, cleaning: Cleaning, outputs: Sequence[Output]
) -> list[Found]:
    """Return the files to read, without an earlier run's output that lies in an input folder."""
    # Finding reads pipes and downloads, so what can be refused without it is refused first.
    lists = _given_files(cleaning.dictionary) + _given_files(stop_list_file(cleaning.stop_words))
    check_outputs(outputs, _given_files(inputs) + lists)
    found = find(inputs, reading.column, reading.by, reading.count_column)
    existing = [output for output in outputs if output.target.exists()]
    if not existing:
        return found
    earlier = [
        one for one in existing if one.kind in _NEVER_READ and kind_of(one.target) is one.kind
    ]
    found = [
        item
        for item in found
        if item.named or not any(output.is_same_file(_local_name(item)) for output in earlier)
    ] or found
    # --dictionary may name a folder or a glob too. A pipe, though, can be read only once.
    words = cleaning.dictionary
    word_lists = find(words, None) if words and _names_many(words) else []
    check_outputs(existing, [_local_name(item) for item in found + word_lists])
    return found


def _names_many(name: PathLike) -> bool:
    return Path(name).expanduser().is_dir() or "*" in os.fspath(name)


def _given_files(inputs: Inputs | None) -> list[InputFile]:
    files: list[InputFile] = []
    # A long list is likelier to hold texts than names.
    for item in inputs[:_NAMES_CHECKED_EARLY] if isinstance(inputs, list | tuple) else [inputs]:
        given = sys.stdin if isinstance(item, str) and item == "-" else item
        if isinstance(given, io.IOBase):
            with suppress(OSError, ValueError):  # It is in memory, or closed.
                files.append(given.fileno())
        elif isinstance(given, str | os.PathLike):
            files.append(given)
    return files


def _local_name(found: Found) -> str:
    return found.stream.name.removeprefix("file://").removeprefix("local://")
