"""What users are given."""

from typing import NamedTuple


class Suggestion(NamedTuple):
    word: str
    probability: float
    """Its share among the words that could be offered there; for `rank`, among the choices."""
    start: int
    """In code points: it replaces `text[start:]`."""
