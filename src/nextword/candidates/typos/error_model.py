"""P(typed | meant), by substring rules in the manner of Brill and Moore (2000).

Both spellings are cut into as many pieces. A piece that is typed as meant has probability 1, and
any other has that of its rule or of a single edit. The likeliest way to cut them counts:

    P(typed | meant) = max over cuts of the product of P(typed piece | meant piece)

`python -m spelling.fit` writes the probabilities, which are those in a word known to be misspelled.
"""

import functools
import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.typos.confusions import rule_families

FITTED = Path(__file__).parent / "fitted"
LONGEST_PIECE = 4
OMITTED_MARK = 0.8
"""An accent or an apostrophe is left out by habit, which lists of misspellings do not show."""
ONLY_MARKS = 0.4
"""No edit is this likely, and up to four omitted marks are likelier."""
STRETCH = 0.7
"""For each further letter in a run of three or more, which is meant as emphasis."""
MISSING_SPACE, EXTRA_SPACE = 0.02, 0.01
"""Not fitted either, since the lists hold single words."""
BACKOFF = 0.15
"""Where a language has fitted rules, an edit that none of them covers is rarer than the average."""

_NOT_BACKED_OFF = {"first_letter", "neighbour", "extra_neighbour", "sound"}
"""Keys are missed on a small screen, and words spelled by ear, more often than the lists show."""
_PIECE = f"U{LONGEST_PIECE}"
_WRITTEN_RULE = np.dtype([("meant", _PIECE), ("typed", _PIECE), ("probability", float)])
_RULE = np.dtype(
    [
        ("meant", np.uint32, LONGEST_PIECE),
        ("typed", np.uint32, LONGEST_PIECE),
        ("probability", float),
    ]
)
"""Zeros pad the pieces. `^` is the start of the word, and a newline its end."""
Rules = NDArray[np.void]


class Edits(NamedTuple):
    """The probability of each single edit, of any letter."""

    insertion: float
    deletion: float
    substitution: float
    transposition: float
    doubling: float
    undoubling: float
    first_letter: float
    """What an edit of a word's first letter is multiplied by."""


class ErrorModel(NamedTuple):
    edits: Edits
    rules: Rules
    """In the order of their first typed letters."""

    @staticmethod
    def of(edits: Edits, rules: NDArray[np.void] | list[tuple[str, str, float]]) -> "ErrorModel":
        """Take rules as the meant piece, the typed piece and the probability."""
        coded = np.array(rules, _WRITTEN_RULE).view(_RULE)
        for side in (coded["meant"], coded["typed"]):
            side[side == ord("$")] = ord("\n")
        return ErrorModel(edits, coded[np.argsort(coded["typed"][:, 0], kind="stable")])


@functools.cache
def error_model(language: str) -> ErrorModel:
    """Return the edits and rule families that any language has, and its own rules if it has any."""
    rates = json.loads((FITTED / "rates.json").read_text("utf-8"))
    fitted = np.empty(0, _WRITTEN_RULE)
    if (path := FITTED / f"rules.{language}.tsv").exists():
        fitted = np.loadtxt(path, _WRITTEN_RULE, encoding="utf-8")
        rates |= {name: rates[name] * BACKOFF for name in rates.keys() - _NOT_BACKED_OFF}
    rates["digraph"] = OMITTED_MARK
    families = rule_families(language).items()
    listed = [(*rule, rates[name]) for name, family in families for rule in sorted(family)]
    rules = np.concatenate((np.array(listed, _WRITTEN_RULE), fitted))
    return ErrorModel.of(Edits(*(rates[name] for name in Edits._fields)), rules)
