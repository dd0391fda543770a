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


def pack_cleaner(cleaner: Cleaner) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """Return the settings and the arrays to store; none without cleaning."""
    cleaning = cleaner.cleaning
    if cleaning.dictionary:  # Store only its name: the path may be private.
        cleaning = replace(cleaning, dictionary=Path(cleaning.dictionary).name)
    pairs = Strings.of(f"{wrong} {right}" for wrong, right in cleaner.corrections.items())
    return (
        {"cleaning": cleaning.chosen()} if cleaning.chosen() else {},
        {_CORRECTIONS: pairs.text} if cleaning.merge_misspellings else {},
    )


def open_cleaner(file: ModelFile, language: str) -> Cleaner | None:
    """Return what text must pass through before the model sees it, if anything."""
    with file.reading():
        try:
            cleaning = Cleaning(**file.settings.get("cleaning", {}))
        except NextwordError as error:
            raise ValueError("cleaning") from error
        pairs = []
        if cleaning.merge_misspellings:
            pairs = Strings.from_lines(file.array(_CORRECTIONS, np.uint8)).tolist()
        corrections = dict(pair.split(" ") for pair in pairs)
    return Cleaner(cleaning, language, corrections=corrections) if cleaning.rewrites else None
