"""How taking a suggestion changes the text around the cursor."""

from typing import NamedTuple

from nextword.errors import NextwordError
from nextword.prediction.suggestion import Suggestion
from nextword.text.spacing import awaits_word, clings_left, rest_of_word


class Edit(NamedTuple):
    removed_before: str
    """The text just before the cursor that goes."""
    removed_after: str
    inserted: str
    """The cursor ends up after it."""


def take(before: str, suggestion: Suggestion, after: str = "") -> tuple[str, str]:
    """Return the text on each side of the cursor after taking a suggestion, spaces and all.

    >>> nextword.take("see you tomo", predictor.suggest("see you tomo")[0], "rrow at noon")
    ('see you tomorrow ', 'at noon')
    """
    edit = edit_for(before, suggestion, after)
    kept = before.removesuffix(edit.removed_before)
    return kept + edit.inserted, after.removeprefix(edit.removed_after)


def edit_for(before: str, suggestion: Suggestion, after: str) -> Edit:
    """Return the edit that leaves one space between the word and each neighbour that needs one."""
    if not (isinstance(before, str) and isinstance(after, str) and isinstance(suggestion, tuple)):
        raise NextwordError("take needs the text before, a suggestion, and the text after.")
    word, _, start = suggestion
    if not 0 <= start <= len(before):
        raise NextwordError(
            f"The suggestion starts at {start}, but the text has {len(before)} characters. "
            "Give the text that it was made for."
        )
    typed = before[start:]
    rest = rest_of_word(typed, word, after)
    following = after.removeprefix(rest)
    opening = "" if typed or awaits_word(before) else " "
    closing = "" if clings_left(following) else " "
    return Edit(typed, rest + " " * following.startswith(" "), opening + word + closing)
