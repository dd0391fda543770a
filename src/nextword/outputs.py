"""The rule for every file that nextword writes: it replaces only its own kind, and no input."""

import os
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import BinaryIO

from nextword.errors import NextwordError
from nextword.file_kinds import Kind, kind_of
from nextword.files import PathLike, replacing

InputFile = PathLike | int
"""A path, or the descriptor of an open file."""

_NONDESCRIPT = (Kind.BINARY, Kind.TEXT, Kind.FORMATTED)


@dataclass(frozen=True)
class Output:
    path: PathLike
    kind: Kind

    @property
    def target(self) -> Path:
        return Path(os.path.realpath(Path(self.path).expanduser()))

    def check(self, inputs: Iterable[InputFile] = ()) -> None:
        """Refuse a place that cannot be written, or a file that must not be lost."""
        try:
            if self.target.exists():
                self._check_existing(inputs)
        except OSError as error:
            raise NextwordError(f"Cannot write {self.path}: {error.strerror}.") from error
        # Feedback is added to its file. All else is written beside it, and then renamed.
        is_appended = self.kind is Kind.FEEDBACK and self.target.exists()
        folder = self.target.parent
        if not (is_appended or (folder.is_dir() and os.access(folder, os.W_OK))):
            raise NextwordError(f"Cannot write {self.path}: its folder is missing or read-only.")

    def open(self) -> AbstractContextManager[BinaryIO]:
        """Open the new file. The rule is checked again at the end, which may be hours away."""
        return replacing(self.path, self.check)

    def refuse_if_among(self, inputs: Iterable[InputFile]) -> None:
        if any(map(self.is_same_file, inputs)):
            raise self._refusal(f"{describe(self.target)} and one of the inputs")

    def is_same_file(self, other: InputFile) -> bool:
        """Tell whether `other` is this file, under any path or link."""
        with suppress(OSError, ValueError):
            status = os.fstat(other) if isinstance(other, int) else Path(other).expanduser().stat()
            return os.path.samestat(status, self.target.stat())
        return False

    def _check_existing(self, inputs: Iterable[InputFile]) -> None:
        target = self.target
        if not target.is_file():
            raise NextwordError(f"Cannot write {self.path}: it is {describe(target)}. Name a file.")
        self.refuse_if_among(inputs)
        found = kind_of(target)
        # A damaged model must be open to rebuilding, and may have only its name left to tell by.
        is_named_model = self.kind is Kind.MODEL and target.suffix == ".nextword"
        if found not in (self.kind, Kind.EMPTY) and not (is_named_model and found in _NONDESCRIPT):
            raise self._refusal(f"{found}, not {self.kind}")
        if not os.access(target, os.W_OK):
            raise self._refusal("read-only")

    def _refusal(self, reason: str) -> NextwordError:
        return NextwordError(
            f"{self.path} is {reason}, so it was left as it is. Name another file."
        )


def check_outputs(outputs: Sequence[Output], inputs: Sequence[InputFile] = ()) -> None:
    """Check all the outputs of one command, which must not replace each other either."""
    for output in outputs:
        output.check(inputs)
    for first, second in combinations(outputs, 2):
        if first.target == second.target or first.is_same_file(second.path):
            raise NextwordError(f"Two outputs would go to {first.path}. Give them different files.")


def make_folder(folder: PathLike, *, empty: bool = False) -> Path:
    """Return a folder for outputs, made if need be. With `empty`, refuse one that holds files."""
    place = Path(folder).expanduser()
    try:
        if place.exists() and not place.is_dir():
            raise NextwordError(f"{folder} is {describe(place)}, not a folder. Name a folder.")
        place.mkdir(parents=True, exist_ok=True)
        if empty and any(place.iterdir()):
            raise NextwordError(f"{folder} is not empty. Name a new folder, or empty this one.")
    except OSError as error:
        raise NextwordError(
            f"Cannot make the folder {folder}: {error.strerror}. Name another."
        ) from error
    return place


def describe(path: Path) -> str:
    """Return what a message calls the thing at `path`."""
    if not path.is_file():
        return "a folder" if path.is_dir() else "a device or a pipe"
    try:
        return kind_of(path)
    except OSError:
        return "a file that cannot be read"
