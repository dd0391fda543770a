"""How widely each word is spread over lines, which tells a product's code from a secret.

The figures of two texts combine by adding and by bitwise or. So blocks, count files and the
machines of a cluster come to the same verdict as one pass over all the text.
"""

import numpy as np
from numpy.typing import NDArray

from nextword.counting.holdout import string_hashes
from nextword.kernels import inner_kernel, kernel
from nextword.text.codes import CODE, PLAIN, SECRET, Spans
from nextword.text.secrets import find_secrets
from nextword.text.strings import Ids, Strings
from nextword.text.tokenizer import END

Uses = NDArray[np.int64]
"""A row for each form or word, with these columns."""
WITHOUT_CASE, WITH_CASE, CODE_LINES, DOTTED, DOTTED_MID_SENTENCE, MARKS = range(6)
"""`DOTTED` counts the uses with a dot that ends no line."""
COLUMNS = 6
Weights = NDArray[np.int64]
"""How many times each token counts. It is empty if each counts once."""

MIN_DISTINCT_LINES = 5
"""A word that looked like a code or a secret stays if about so many different lines hold it."""
MIN_CODE_LINES = 15
"""A word that only ever looked like a code also stays in so many lines, copies included."""

# Each line sets one of the low bits in the MARKS of its words, chosen by a hash of its tokens.
# Copies set the same bit, so the bits that are set never outnumber the different lines.
_LINE_BITS = 60
_WAS_CODE, _WAS_SECRET = 1 << _LINE_BITS, 2 << _LINE_BITS


def count_uses(uses: Uses) -> NDArray[np.int64]:
    return uses[:, WITHOUT_CASE] + uses[:, WITH_CASE]


@inner_kernel
def weight_at(weights: Weights, token: int) -> int:
    return weights[token] if len(weights) else 1


def record_spread(
    uses: Uses, forms: Strings, tokens: Ids, weights: Weights, token_starts: Ids, secrets: Spans
) -> None:
    """Fill in `CODE_LINES` and `MARKS`, given where each token of a block starts."""
    grades = np.zeros(len(tokens), np.uint8)
    _grade_tokens(token_starts, secrets, grades)
    _mark_lines(tokens, weights, grades, string_hashes(forms), uses)


def guess_spread(uses: Uses, forms: Strings) -> None:
    """Do the same without the lines: judge each form alone, and take each use for a new line."""
    totals = count_uses(uses)
    grades = np.zeros(forms.size, np.uint8)
    starts = forms.offsets[:-1].astype(np.uint32)
    _grade_tokens(starts, find_secrets(forms.text.tobytes()), grades)
    line_bits = (1 << np.minimum(totals, _LINE_BITS)) - 1
    uses[:, CODE_LINES] = totals * (grades == CODE)
    uses[:, MARKS] = np.where(grades == SECRET, _WAS_SECRET, line_bits)
    uses[grades == CODE, MARKS] |= _WAS_CODE


@kernel
def add_uses(totals: Uses, rows: Ids, amounts: Uses) -> None:
    for index, row in enumerate(rows):
        for column in range(MARKS):
            totals[row, column] += amounts[index, column]
        totals[row, MARKS] |= amounts[index, MARKS]


def are_secret(uses: Uses, min_code_lines: int) -> NDArray[np.bool_]:
    marks = uses[:, MARKS]
    is_narrow = np.bitwise_count(marks & _WAS_CODE - 1) < MIN_DISTINCT_LINES
    is_rare_code = (marks & _WAS_CODE > 0) & (uses[:, CODE_LINES] < min_code_lines)
    return is_narrow & (is_rare_code | (marks & _WAS_SECRET > 0))


@kernel
def _grade_tokens(starts: Ids, secrets: Spans, grades: NDArray[np.uint8]) -> None:
    for span in range(len(secrets)):
        token = np.searchsorted(starts, secrets[span, 0])
        while token < len(starts) and starts[token] < secrets[span, 1]:
            grades[token] = max(grades[token], secrets[span, 2])
            token += 1


@kernel
def _mark_lines(
    tokens: Ids,
    weights: Weights,
    grades: NDArray[np.uint8],
    form_hashes: NDArray[np.float64],
    uses: Uses,
) -> None:
    # A column of its own fits the processor's cache.
    marks, last_code_line = np.zeros(len(uses), np.int64), np.full(len(uses), -1)
    first = end = np.uint64(0)
    while first < len(tokens):
        line_hash = 0.0
        while end < len(tokens) and tokens[end] != END:
            line_hash += form_hashes[tokens[end]]
            end += np.uint64(1)
        line_bit = 1 << int(line_hash * _LINE_BITS) % _LINE_BITS
        for at in range(first, end):
            form = tokens[at]
            if grades[at] == PLAIN:
                marks[form] |= line_bit
            elif grades[at] == CODE:
                marks[form] |= line_bit | _WAS_CODE
                uses[form, CODE_LINES] += (last_code_line[form] != first) * weight_at(weights, at)
                last_code_line[form] = first
            else:  # However many lines name a word as a secret, they do not vouch for it.
                marks[form] |= _WAS_SECRET
        first = end = end + np.uint64(1)
    for form, mark in enumerate(marks):
        uses[form, MARKS] = mark
