"""Keeping the cleaning options in a model, so that typing can apply them too."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword.errors import NextwordError
from nextword.model.file import ModelFile
from nextword.text.cleaning import Cleaner, Cleaning
from nextword.text.strings import Strings

_CORRECTIONS = "cleaning.corrections"
_STOP_WORDS = "cleaning.stop_words"


def pack_cleaner(cleaner: Cleaner) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """Return the settings and the arrays to store; none without cleaning."""
    cleaning = cleaner.cleaning
    if cleaning.dictionary:  # Store only its name: the path may be private.
        cleaning = replace(cleaning, dictionary=Path(cleaning.dictionary).name)
    pairs = Strings.of(f"{wrong} {right}" for wrong, right in cleaner.corrections.items())
    arrays = {_CORRECTIONS: pairs.text} if cleaning.merge_misspellings else {}
    if cleaner.own_stop_words is not None:
        arrays[_STOP_WORDS] = Strings.of(sorted(cleaner.own_stop_words)).text
    return {"cleaning": cleaning.chosen()} if cleaning.chosen() else {}, arrays


def open_cleaner(file: ModelFile, language: str, abbreviations: frozenset[str]) -> Cleaner | None:
    """Return what text must pass through before the model sees it, if anything."""
    with file.reading():
        try:
            cleaning = Cleaning(**file.settings.get("cleaning", {}))
        except NextwordError as error:
            raise ValueError("cleaning") from error
        pairs = _lines(file, _CORRECTIONS) if cleaning.merge_misspellings else []
        corrections = dict(pair.split(" ") for pair in pairs)
        own = None if cleaning.stop_words is None else frozenset(_lines(file, _STOP_WORDS))
    cleaner = Cleaner(
        cleaning, language, corrections=corrections, own_stop_words=own, abbreviations=abbreviations
    )
    return cleaner if cleaning.rewrites else None


def _lines(file: ModelFile, name: str) -> list[str]:
    return Strings.from_lines(file.array(name, np.uint8)).tolist()
