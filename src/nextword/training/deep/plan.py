"""The deep model's size and the length of its training, which follow the corpus."""

from importlib.util import find_spec
from typing import NamedTuple

from nextword.candidates.deep.lstm import Lstm
from nextword.errors import missing_extra

MAX_TOKENS_READ = 100_000_000
"""In all passes together, at an effort of 1."""

_MAX_PASSES = 8
_MAX_ROWS, _MIN_ROWS = 24_576, 1024
_MAX_SHARE_OF_FILE = 0.67
_OTHER_BYTES = 12_000
"""The header's entries and the ranker's network."""


class Shape(NamedTuple):
    rows: int
    """Word vectors: for the frequent words, and for classes of the others."""
    width: int
    hidden: int

    @staticmethod
    def of(lstm: Lstm) -> "Shape":
        return Shape(len(lstm.vectors.codes), lstm.width, lstm.hidden_size)

    @property
    def bytes(self) -> int:
        """The most that it adds to a file: a byte a weight, and 8 a row of a matrix."""
        rows, width, hidden = self
        matrices = 4 * hidden * (width + hidden + 16) + width * (hidden + 16)
        return int(1.001 * (rows * (width + 12) + matrices)) + _OTHER_BYTES


# The width and the hidden size, for at least so many words of text.
_SIZES = ((8_000_000, 192, 512), (2_000_000, 160, 384), (200_000, 128, 256), (0, 64, 128))


def choose_shape(words: int, max_bytes: int | None) -> Shape | None:
    """Return the largest shape that the text can train and the file can hold, if there is one."""
    rows = min(_MAX_ROWS, max(_MIN_ROWS, round(16 * words**0.5)))
    for least_words, width, hidden in _SIZES:
        for fewer in (1, 1.25, 1.5, 2, 3) if words >= least_words else ():
            shape = Shape(max(_MIN_ROWS, int(rows / fewer)), width, hidden)
            if max_bytes is None or shape.bytes <= _MAX_SHARE_OF_FILE * max_bytes:
                return shape
    return None


class Schedule(NamedTuple):
    tokens: int
    """How many are read in all passes together."""
    dropout: float
    pace: float = 1.0
    """It scales every learning rate."""

    @property
    def lanes(self) -> int:
        """More lanes are quicker, but a short run needs the steps more."""
        return 128 if self.tokens >= 20_000_000 else 64

    @staticmethod
    def choose(text_tokens: int, effort: float, *, from_a_base: bool = False) -> "Schedule":
        tokens = int(effort * min(MAX_TOKENS_READ, _MAX_PASSES * text_tokens))
        # A text that is read often, or is short beside the model, is soon known by heart.
        passes, is_short = tokens / text_tokens, text_tokens < 4_000_000
        dropout = min(0.35, 0.06 * max(passes - (1 if is_short else 3), 0))
        # Full steps would soon wipe out what a base's network knows.
        return Schedule(tokens, dropout, pace=0.25 if from_a_base else 1.0)


def require_pytorch() -> None:
    if not find_spec("torch"):
        raise missing_extra("--deep needs PyTorch.", "deep")
