"""What stands before the cursor: the finished tokens, and the word being typed."""

from typing import NamedTuple

import numpy as np

from nextword.kernels import inner_kernel, kernel, pinned
from nextword.model.vocabulary import WordIndex, find_word, prefix_range
from nextword.text.characters import APOSTROPHE, Bytes, character_at, encode, fold
from nextword.text.cleaning import Cleaner
from nextword.text.spacing import has_open_quote
from nextword.text.strings import Ids
from nextword.text.tokenizer import END, NO_TOKEN, PUNCTUATION, START, UNKNOWN, WORD, next_token

WINDOW = 600
"""Only this many characters before the cursor are read, so a long text costs no more."""

_SPACE, _HASH, _AT = b" #@"
_FIRST_LETTER = np.frombuffer(b"a", np.uint8).copy()


class Cursor(NamedTuple):
    before: str
    """The text before `typed`. Together they are the last `WINDOW` characters."""
    typed: str
    """The begun word, which a suggestion replaces; empty between words."""
    history: Ids
    """The ids of the tokens before `typed`. Each line opens with `START`."""
    first_id: int
    end_id: int
    """The range of the ids of the words that fit `typed`."""
    after: str = ""
    """The start of the rest of the line; empty if that is blank."""
    follows_rare_word: bool = False
    """Set where the last token, before any was read as another, is unknown or very rare."""


def read_cursor(text: str, index: WordIndex, cleaner: Cleaner | None = None) -> Cursor:
    window = text[-WINDOW:]
    folded = encode(fold(window))
    history, start, first, stop = _read(index, folded, len(text) <= WINDOW)
    if start == len(folded):
        typed = ""
    elif window.isascii():
        typed = window[start:]
    else:  # Folding moves characters, so look again.
        written = encode(window)
        typed = written[_typed_start(written) :].decode("utf-8", "surrogatepass")
    before = window.removesuffix(typed)
    if typed.endswith(("'", "’")) and has_open_quote(window[:-1]):  # It closes a quotation.
        return read_cursor(window + " ", index, cleaner)._replace(before=window)
    if cleaner:
        finished = cleaner.clean_text(before + " ")
        history = _read(index, encode(fold(finished)), len(text) <= WINDOW)[0]
    return Cursor(before, typed, history, first, stop)


@pinned
@kernel
def _read(index: WordIndex, folded: bytes, is_whole: bool) -> tuple[Ids, int, int, int]:
    text = np.frombuffer(folded, np.uint8)
    history = np.empty(2 * len(text) + 1, np.uint32)
    count, typed_start, first, stop = fill_cursor(index, text, is_whole, history)
    return history[:count], typed_start, first, stop


@kernel
def _typed_start(written: bytes) -> int:
    return _find_typed(np.frombuffer(written, np.uint8))


@inner_kernel
def _find_typed(text: Bytes) -> int:
    """Return where the unfinished token at the end of the text starts; the end if there is none."""
    at = len(text)
    while at > 0 and text[at - 1] > _SPACE:
        at -= 1
    last_word_start = last_word_stop = -1
    while True:
        kind, start, stop, at = next_token(text, at)
        if kind == NO_TOKEN:
            return len(text)
        if kind != PUNCTUATION:
            last_word_start, last_word_stop = start, stop if kind == WORD else -1
        if at == len(text):
            if kind != PUNCTUATION or text[start] == _HASH or text[start] == _AT:
                return start
            # As in `i'`, which may go on to be `I'm`.
            is_open = character_at(text, start)[0] == APOSTROPHE and start == last_word_stop
            return last_word_start if is_open else len(text)


@inner_kernel
def fill_cursor(
    index: WordIndex, text: Bytes, is_whole: bool, history: Ids
) -> tuple[int, int, int, int]:
    """Return the length of the history, where the typed word starts, and the ids that fit it."""
    history[0] = START if is_whole else UNKNOWN
    typed_start, count = _find_typed(text), 1
    kind, start, stop, at = next_token(text, count - 1)
    while start < typed_start:
        history[count] = find_word(index, text, start, stop) if kind >= WORD else kind
        count += 1
        if kind == END:
            history[count] = START
            count += 1
        kind, start, stop, at = next_token(text, at)
    if typed_start < len(text):
        first, stop = prefix_range(index, text, typed_start, len(text))
    else:  # Hashtags sort before the letters, among the punctuation, and wait for their `#`.
        first, stop = prefix_range(index, _FIRST_LETTER, 0, 1)[0], len(index.offsets) - 1
    return count, typed_start, first, stop
