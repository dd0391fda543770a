"""Keeping in a model the words that its word lists flag as offensive."""

from collections.abc import Set
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword.model.file import ModelFile
from nextword.text.characters import fold
from nextword.text.strings import Strings

_OFFENSIVE = "vocabulary.offensive"


def pack_offensive(words: Set[str]) -> dict[str, NDArray[Any]]:
    return {_OFFENSIVE: Strings.of(sorted(set(map(fold, words)))).text} if words else {}


def open_offensive(file: ModelFile) -> frozenset[str]:
    """Return the folded words."""
    if _OFFENSIVE not in file:
        return frozenset()
    with file.reading():
        return frozenset(Strings.from_lines(file.array(_OFFENSIVE, np.uint8)).tolist())
