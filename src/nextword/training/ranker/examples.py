"""Examples for the ranker's network: cursors in a line, each with its shortlist."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.cursor import read_cursor
from nextword.candidates.ranker.features import FEATURES, LineScorer
from nextword.execution.storage import Stored
from nextword.model.model import Model
from nextword.model.search import Flags
from nextword.model.tables import Floats
from nextword.text.characters import fold
from nextword.text.strings import Strings

_WORD = re.compile(r"(?<![\w@#])[^\W\d_]\w*(?:['’]\w+)*")
_SHARE_WITH_LETTERS = 0.4
_STOP_TYPING = 0.5
# Words far down a shortlist are nearly always wrong. A sample of them, weighted up, does as well.
_ALWAYS_KEPT, _KEPT_OF_THE_REST = 6, 0.2


class Examples(NamedTuple):
    """A row for each word of each shortlist, in random order."""

    features: Stored
    is_right: Flags
    weights: Floats
    shortlists: NDArray[np.int32]
    """The number of the shortlist that the row belongs to."""


def make_examples(
    lines: Sequence[str], model: Model, scorer: LineScorer, seed: Sequence[int], *, thin: bool
) -> Examples:
    """Put a cursor before each word, and inside some words. `thin` samples the unlikely rows."""
    random, vocabulary = np.random.default_rng(seed), model.vocabulary
    offerable = scorer.inputs.allowed.offerable
    found = [word for line in lines for word in _WORD.finditer(line)]
    targets = vocabulary.ids(Strings.of(word[0] for word in found).convert(fold))
    letters = random.geometric(_STOP_TYPING, len(found))
    letters[random.random(len(found)) > _SHARE_WITH_LETTERS] = 0
    features, rights = [np.empty((0, FEATURES), np.float32)], [np.empty(0, np.bool_)]
    for word, target, typed in zip(found, targets.tolist(), letters.tolist(), strict=True):
        # A word that is never offered is on no shortlist, so it makes no example.
        for count in {0, min(typed, len(word[0]))} if offerable[target] else ():
            cursor = read_cursor(word.string[: word.start() + count], vocabulary.index)
            listed = scorer.shortlist(cursor, 0)
            features.append(listed.features)
            rights.append(listed.words == target)

    sizes, is_right = np.array([len(right) for right in rights]), np.concatenate(rights)
    shortlists = np.repeat(np.arange(len(sizes), dtype=np.int32) - 1, sizes)
    places = np.arange(len(shortlists)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    keeping = np.where(thin & (places >= _ALWAYS_KEPT) & ~is_right, _KEPT_OF_THE_REST, 1)
    kept = random.permutation(np.flatnonzero(random.random(len(keeping)) < keeping))
    weights = (1 / keeping[kept]).astype(np.float32)
    return Examples(np.concatenate(features)[kept], is_right[kept], weights, shortlists[kept])
