"""What differs in counting a search log, whose numbers are words and may be personal."""

import re

import numpy as np

from nextword.text.codes import CODE, SECRET, Spans
from nextword.text.secrets import find_details, find_secrets, replace_spans
from nextword.text.tokenizer import GAP

MIN_CODE_SEARCHES = 5
"""A code, or a number of four digits or more, stays only if it was searched so often."""

_LONG_NUMBER = re.compile(rb"(?<!\w)\d{4,}(?!\w)")
# As in `rtx 4070 2024`: too short for most telephone numbers, and not grouped like the others.
_MODEL_NUMBERS = re.compile(rb"(?=(?: ?\d){1,8}$)\d{1,4}(?: \d{1,4}){1,2}")


def without_details(block: bytes) -> bytes:
    """Put a gap in place of each key, named secret, long number and personal address."""
    spans = [span for span in find_details(block) if not _MODEL_NUMBERS.fullmatch(block, *span)]
    spans += [
        (start, stop) for start, stop, grade in find_secrets(block).tolist() if grade == SECRET
    ]
    return replace_spans(block, spans, f" {GAP} ").encode()


def long_numbers(block: bytes) -> Spans:
    """Return the numbers that may be a PIN or a postcode, graded as codes."""
    found = [(*match.span(), CODE) for match in _LONG_NUMBER.finditer(block)]
    return np.array(found, np.int64).reshape(-1, 3)
