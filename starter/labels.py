"""The teacher's probabilities, carried over from its tokens to the starter's.

Where both tokenizers start a token, each of the teacher's likeliest tokens stands for the word that
it most often opens, times its purity: how often it opens just that word. The real next word makes
up for the rest, so that on average the targets are the teacher's probabilities of whole words:

    target = sum(share(token) * purity(token) * word(token))
             + real word - purity(real token) * word(real token), if that is among the likeliest
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.deep.lstm import Rows
from nextword.text.characters import encode, fold
from nextword.text.tokenizer import token_spans
from starter.batches import Batch, split_prompt
from starter.pack import finished_lines

_GOES_ON_WITH_A_WORD = re.compile(r"[A-Za-z0-9’]|'[a-z]")
_LEAST_BOUNDARY_CHANCE = 0.2
_CHUNK = 200_000


class Steps(NamedTuple):
    """Every step of every batch, end to end."""

    tokens: NDArray[np.int64]
    labels: NDArray[np.uint16]
    shares: NDArray[np.float16]


class Labels(NamedTuple):
    """For each labelled token of the text, the rows that should be predicted in its place."""

    rows: Rows
    weights: NDArray[np.float16]
    of_token: NDArray[np.int32]
    """Which labels each token has; -1 for none."""


def find_steps(
    batches: Iterable[Batch], texts: Sequence[str]
) -> tuple[Steps, dict[str, list[NDArray[np.int64]]]]:
    """Return the steps, and for each copy of each line the step that drew each token, or -1."""
    lengths = np.array([*map(len, texts)])
    is_spaced = np.array([text.startswith(" ") for text in texts])
    parts, steps_of, first = [], defaultdict(list), 0
    for batch in batches:
        is_drawn = np.arange(batch.tokens.shape[1]) < batch.lengths[:, None]
        parts.append((batch.tokens[is_drawn], batch.labels[is_drawn], batch.shares[is_drawn]))
        for prompt, tokens in batch.rows():
            opening, drawn = split_prompt(prompt)[1], "".join(texts[token] for token in tokens)
            text, starts = (
                opening + drawn,
                len(opening) + np.cumsum(lengths[tokens]) - lengths[tokens],
            )
            step_at, spaced = np.full(len(text) + 1, -1), np.flatnonzero(is_spaced[tokens])
            step_at[starts] = first + np.arange(len(tokens))
            step_at[starts[spaced]] = -1
            step_at[starts[spaced] + 1] = first + spaced
            for line in finished_lines(prompt, drawn):
                if line and (at := text.find(line)) >= 0:
                    steps = step_at[at + _token_starts(line)]
                    steps[-1] = steps[-1] if text.startswith("\n", at + len(line)) else -1
                    steps_of[line].append(steps)
            first += len(tokens)
    return Steps(*map(np.concatenate, zip(*parts, strict=True))), steps_of


def _token_starts(line: str) -> NDArray[np.int64]:
    """In characters, and with the line's end. A dash is the only wide character after folding."""
    folded = encode(fold(line).replace("—", "~") + "\n")
    return token_spans(np.frombuffer(folded, np.uint8))[:, 1]


def word_labels(
    steps: Steps, step_of_token: NDArray[np.int64], text: Rows, texts: Sequence[str]
) -> Labels:
    """`text` has the row of each token, and `texts` the text of each of the teacher's tokens."""
    places = np.flatnonzero(step_of_token >= 0)
    chosen, real_rows = step_of_token[places], text[places]
    row_of, purity = _usual_rows(steps.tokens[chosen], real_rows, len(texts))
    goes_on = np.array([bool(_GOES_ON_WITH_A_WORD.match(one)) for one in texts])
    ends_in_word = np.array([one[-1:].isalnum() for one in texts])
    rows = np.empty((len(places), steps.labels.shape[1] + 2), np.uint16)
    weights = np.empty(rows.shape, np.float16)
    for first in range(0, len(places), _CHUNK):
        part = slice(first, first + _CHUNK)
        own, real = chosen[part], real_rows[part]
        drawn, labels, shares = steps.tokens[own], steps.labels[own], steps.shares[own].astype("f4")
        # The word before has ended, so tokens that would go on with it are ruled out.
        is_after_word = ends_in_word[steps.tokens[own - 1]] & ~goes_on[drawn]
        ruled_out = shares * (goes_on[labels] & is_after_word[:, None])
        boundary = np.maximum(1 - ruled_out.sum(1, keepdims=True), _LEAST_BOUNDARY_CHANCE)
        counted = purity[drawn] * ((labels == drawn[:, None]) & (shares > 0)).any(1)
        is_usual = row_of[drawn] == real
        rows[part] = np.column_stack((row_of[labels], row_of[drawn], real))
        weights[part] = np.column_stack(
            (
                (shares - ruled_out) / boundary * purity[labels],
                -counted * ~is_usual,
                1 - counted * is_usual,
            )
        )
    of_token = np.full(len(text), -1, np.int32)
    of_token[places] = np.arange(len(places))
    return Labels(rows, weights, of_token)


def _usual_rows(tokens: NDArray[np.int64], rows: Rows, count: int) -> tuple[Rows, np.ndarray]:
    """Return the row that each of the teacher's tokens most often opens, and its purity."""
    pairs, counts = np.unique(tokens << 16 | rows, return_counts=True)
    order = np.argsort(counts, kind="stable")
    row_of, highest = np.zeros(count, np.uint16), np.zeros(count, np.float32)
    row_of[pairs[order] >> 16], highest[pairs[order] >> 16] = pairs[order] & 0xFFFF, counts[order]
    return row_of, highest / np.maximum(np.bincount(tokens, minlength=count), 1)
