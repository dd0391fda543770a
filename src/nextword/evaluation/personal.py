"""Trying a personal dictionary without changing it."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from nextword.errors import NextwordError
from nextword.files import PathLike
from nextword.prediction.predictor import Predictor
from nextword.prediction.session import Session


@contextmanager
def session_on_a_copy(predictor: Predictor, personal: PathLike | None) -> Iterator[Session]:
    """Without `personal`, the dictionary starts empty. The copy learns even if it was paused."""
    with tempfile.TemporaryDirectory(prefix="nextword-") as folder:
        copy = Path(folder, "copy.db")
        if personal is not None:
            _copy(Path(personal).expanduser(), copy)
        try:
            session = predictor.session(copy)
        except NextwordError as error:
            raise NextwordError(str(error).replace(str(copy), str(personal))) from error
        with session:
            session.paused = False
            yield session


def _copy(original: Path, copy: Path) -> None:
    """SQLite's backup gives a whole copy even while another process writes."""
    try:
        with (
            closing(sqlite3.connect(f"{original.resolve().as_uri()}?mode=ro", uri=True)) as source,
            closing(sqlite3.connect(copy)) as target,
        ):
            source.backup(target)
    except sqlite3.Error as error:
        raise NextwordError(
            f"Cannot read {original} as a personal dictionary: {error}. "
            "Make one with `nextword words learn`."
        ) from error
