"""The one interface of everything that proposes or rescores words."""

from collections.abc import Sequence
from typing import Protocol

from nextword.candidates.cursor import Cursor

Candidate = tuple[str, float]
"""A word as it is spelled inside a sentence, and its share among the words that fit the cursor."""


class CandidateSource(Protocol):
    """A source neither filters nor cases its words: both happen once, after the last source."""

    is_slow: bool
    """Whether an answer takes milliseconds, so that an interface should show a quick one first."""

    def interpret(self, cursor: Cursor) -> Cursor:
        """Return the cursor as the sources should see it, with slips mended for example."""

    def best(self, cursor: Cursor, count: int) -> list[Candidate]:
        """Return the likeliest `count` words for the cursor, best first; fewer if no more fit."""

    def score(self, cursor: Cursor, choices: Sequence[str]) -> list[float]:
        """Return the log10 probability that each word or phrase comes next."""


class Rescorer(CandidateSource):
    """A source that builds on another. What a subclass does not override is passed through."""

    def __init__(self, below: CandidateSource) -> None:
        self.below = below
        self.is_slow = below.is_slow
        if type(self).interpret is Rescorer.interpret:  # Saves a call at every keystroke.
            self.interpret = below.interpret  # type: ignore[method-assign]

    def interpret(self, cursor: Cursor) -> Cursor:
        return self.below.interpret(cursor)

    def best(self, cursor: Cursor, count: int) -> list[Candidate]:
        return self.below.best(cursor, count)

    def score(self, cursor: Cursor, choices: Sequence[str]) -> list[float]:
        return self.below.score(cursor, choices)
