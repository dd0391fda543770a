"""`nextword.tokenize`: the tokenizer, for callers who may hand it any cell of a table."""

from nextword.errors import NextwordError
from nextword.text import tokenizer


def tokenize(text: str) -> list[str]:
    """Return the tokens that a model sees in `text`.

    Words are in small letters. Numbers, addresses and line breaks become markers.

    >>> nextword.tokenize("We can’t pay $5, Ann!")
    ['we', "can't", 'pay', '$', '<number>', ',', 'ann', '!']
    """
    if not isinstance(text, str):
        raise NextwordError(
            f"tokenize takes one string, not {type(text).__name__}. "
            "For a column, use column.dropna().map(nextword.tokenize)."
        )
    return tokenizer.tokenize(text)
