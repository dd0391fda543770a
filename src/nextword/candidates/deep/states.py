"""The LSTM's state at a cursor, worked out from the nearest state that is remembered.

A state is a function of the cursor's history alone, so remembering changes no answer.
"""

import numpy as np

from nextword.candidates.deep.lstm import Lstm, Rows, advance
from nextword.kernels import kernel, pinned
from nextword.model.tables import Floats
from nextword.text.strings import Ids
from nextword.text.tokenizer import START

_MOST_STATES = 1024
"""In each of two generations. A state takes about 5 kB."""
_MOST_NEW_TOKENS = 8
_ODD = np.uint64(0x9E3779B97F4A7C15)


class States:
    """Threads may share it: a race can only make one of them work a state out again."""

    def __init__(self, lstm: Lstm, row_of_word: Rows) -> None:
        self._lstm, self._row_of_word = lstm, row_of_word
        self._first = lstm.first_state()
        # Hashes are the keys, so no text is kept.
        self._recent: dict[int, Floats] = {}
        self._older: dict[int, Floats] = {}

    def after(self, history: Ids) -> Floats:
        rows = _rows_to_read(self._row_of_word, history)
        key = hash(rows.tobytes())
        state = self._recent.get(key)
        if state is None:
            state = self._work_out(rows)
            if len(self._recent) >= _MOST_STATES:
                self._older, self._recent = self._recent, {}
            self._recent[key] = state
        return state

    def _work_out(self, rows: Rows) -> Floats:
        for known in range(len(rows), max(len(rows) - _MOST_NEW_TOKENS, 0), -1):
            key = hash(rows[:known].tobytes())
            state = self._recent.get(key, self._older.get(key))
            if state is not None:
                return advance(self._lstm, state, rows[known:]) if known < len(rows) else state
        return advance(self._lstm, self._first, rows)


@pinned
@kernel
def _rows_to_read(row_of_word: Rows, history: Ids) -> Rows:
    """Return the rows of the history, with one token between lines as in training.

    In a long text the window moves with every key. Reading from its edge would then start afresh
    each time, so reading starts where three tokens in its first half have the highest hash.
    """
    first, highest = 0, np.uint64(0)
    for at in range(2, 0 if history[0] == START else len(history) // 2 - 1):
        code = np.uint64(1)
        for token in history[at : at + 3]:
            code = (code ^ code >> np.uint64(32) ^ token) * _ODD
        if code > highest:
            first, highest = at, code
    rows, count = np.empty(len(history) - first, np.uint16), 0
    for at in range(first, len(history)):
        if at == first or history[at] != START:
            rows[count] = row_of_word[history[at]]
            count += 1
    return rows[:count]
