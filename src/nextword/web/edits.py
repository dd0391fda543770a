"""How taking a suggestion changes the text around the cursor."""

import re
from typing import NamedTuple

from nextword.prediction.suggester import Suggestion

# A straight quote opens where it follows a space or another opener, and closes elsewhere.
_AWAITS_WORD = re.compile(r"""(?:(?:\A|[\s(\[{„‚¿¡—–])["'“‘«»*]*|\S[-/])\Z""")
_CLINGS_LEFT = re.compile(r"""[.,;:!?…)\]}%”’]|["'»“](?!\w)|-\w""")
_LOOK_BACK = 8


class Edit(NamedTuple):
    """The counts are in UTF-16 code units, as a browser's text box counts."""

    back: int
    """How much goes before the cursor."""
    forward: int
    """How much goes after it."""
    insert: str


def edit_for(before: str, after: str, suggestion: Suggestion) -> Edit:
    """Return the edit that leaves one space between the word and each neighbour that needs one."""
    replaced = before[suggestion.start :]
    opening = "" if replaced or _AWAITS_WORD.search(before[-_LOOK_BACK:]) else " "
    closing = "" if _CLINGS_LEFT.match(after) else " "
    return Edit(
        back=len(replaced.encode("utf-16-le", "surrogatepass")) // 2,
        forward=int(after.startswith(" ")),
        insert=opening + suggestion.word + closing,
    )
