"""Which ranker to fit and how large, decided before the n-grams so that they leave it bytes."""

from dataclasses import dataclass, replace

from nextword.candidates.deep.lstm import Lstm
from nextword.candidates.ranker.vectors import TABLES, WIDTH
from nextword.training.deep.plan import Shape, choose_shape
from nextword.training.options import Options

MIN_WORDS, MIN_WORDS_TO_ADAPT = 20_000, 2_000
_ASIDE_WORDS, _ASIDE_WORDS_IF_DEEP, _ASIDE_WORDS_TO_ADAPT = 40_000, 140_000, 8_000
_MAX_ROWS, _MIN_ROWS, _WORDS_A_ROW = 10_000, 256, 300
_SHARE_OF_FILE, _ROWS_FOR_TWO_MEMBERS = 0.13, 3000
_OTHER_BYTES = 8000
_NO_SPACE = "the file has no room for it"


@dataclass(frozen=True)
class RankerPlan:
    """If both word vectors and a deep model are planned, the one that does better stays."""

    rows: int = 0
    """Of each table of word vectors; 0 for none."""
    members: int = 0
    """The sets of vectors that are learned independently."""
    deep: Shape | None = None
    left_out: str = ""
    deep_left_out: str = ""
    min_words: int = MIN_WORDS
    aside_words: int = _ASIDE_WORDS
    """The most that are set aside for the network."""

    @staticmethod
    def for_adapting(lstm: Lstm, words: int, options: Options) -> "RankerPlan":
        """A base's deep model needs far less text than a new one, and no --deep."""
        is_wanted = (options.ranker or options.deep) and words >= MIN_WORDS_TO_ADAPT
        return RankerPlan(
            deep=Shape.of(lstm) if is_wanted else None,
            min_words=MIN_WORDS_TO_ADAPT,
            aside_words=_ASIDE_WORDS_TO_ADAPT,
        )

    @staticmethod
    def choose(words: int, options: Options) -> "RankerPlan":
        rows, members = _vector_size(words, options.max_bytes) if options.ranker else (0, 0)
        deep = choose_shape(words, options.max_bytes) if options.deep else None
        plan = RankerPlan(
            rows,
            members,
            deep,
            left_out=_NO_SPACE if options.ranker and not (rows or deep) else "",
            deep_left_out=_NO_SPACE if options.deep and not deep else "",
            aside_words=_ASIDE_WORDS_IF_DEEP if deep else _ASIDE_WORDS,
        )
        if words < MIN_WORDS:
            return plan.abandoned(f"the text has under {MIN_WORDS:,} words")
        return plan

    def abandoned(self, reason: str) -> "RankerPlan":
        """Return the plan for no ranker at all, with the reason for each part that was wanted."""
        left_out = reason if self.rows else self.left_out
        return RankerPlan(
            left_out=left_out, deep_left_out=reason if self.deep else self.deep_left_out
        )

    def without_deep(self, reason: str) -> "RankerPlan":
        return replace(self, deep=None, deep_left_out=reason)

    @property
    def notes(self) -> dict[str, str]:
        notes = {"ranker_left_out": self.left_out, "deep_left_out": self.deep_left_out}
        return {name: reason for name, reason in notes.items() if reason}

    @property
    def bytes(self) -> int:
        """The most that the ranker, and the notes on what is left out, add to a file."""
        vectors = self.rows and self.rows * _row_bytes(self.members) + _OTHER_BYTES
        notes = 2 * len(str(self.notes)) if self.notes else 0
        return max(vectors, self.deep.bytes if self.deep else 0) + notes


def _vector_size(words: int, max_bytes: int | None) -> tuple[int, int]:
    rows = min(_MAX_ROWS, max(_MIN_ROWS, words // _WORDS_A_ROW))
    if max_bytes is None:
        return rows, 2
    limit = int(max_bytes * _SHARE_OF_FILE) - _OTHER_BYTES
    members = 2 if limit >= min(rows, _ROWS_FOR_TWO_MEMBERS) * _row_bytes(2) else 1
    rows = min(rows, limit // _row_bytes(members))
    return (rows, members) if rows >= _MIN_ROWS else (0, 0)


def _row_bytes(members: int) -> int:
    return TABLES * (members * WIDTH + 4) + 5
