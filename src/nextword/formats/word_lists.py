"""Writing the word lists that keyboards compile: Android's `.combined`, and Keyman's TSV."""

import re
import time
from collections.abc import Iterator
from itertools import islice

import numpy as np

from nextword.corpus.readers.android import MAX_FREQUENCY, STEPS_PER_DOUBLING
from nextword.errors import NextwordError
from nextword.file_kinds import WORD_LIST_SIGNATURE, Kind
from nextword.files import PathLike, gzipped_by_name
from nextword.formats.frequencies import Frequencies, Shares, expected_frequencies
from nextword.formats.offered import offered_spellings
from nextword.outputs import Output
from nextword.prediction.predictor import Predictor

MAX_FOLLOWERS = 12
_KEYMAN_TOTAL = 10**9
# Neither format can escape its separators, `#` opens a comment, and Android takes 47 letters.
_WRITABLE = re.compile(r"[^#,\s][^,\s]{0,46}")


def export_word_list(
    predictor: Predictor, path: PathLike, format: str = "aosp", *, lang: str | None = None
) -> int:
    """Write the words that a predictor may offer, for `aosp` or `keyman`. Return their number.

    Android needs a locale such as `de_CH`: `lang`, or else the model's language.

    >>> nextword.export_word_list(predictor, "en.combined", "aosp") > 100
    True
    """
    model, locale = predictor.model, (lang or predictor.model.language).replace("-", "_")
    if format not in ("aosp", "keyman"):
        raise NextwordError(f"A word list's format is aosp or keyman, not {format!r}.")
    if format == "aosp" and not re.fullmatch(r"[a-z]{2,3}(_[A-Za-z0-9]+)*", locale):
        raise NextwordError("Android needs the list's language. Give --lang, such as de or pt_BR.")
    output = Output(path, Kind.WORD_LIST)
    output.check([model.file.name])
    frequencies = expected_frequencies(model)
    words = _spellings(predictor, frequencies.words)
    if format == "aosp":
        lines = _android_lines(predictor, words, frequencies, locale)
    else:
        counts = np.rint(frequencies.words * _KEYMAN_TOTAL).clip(1).astype(np.int64).tolist()
        lines = (f"{spelling}\t{counts[word]}\n" for word, spelling in words.items())
    with output.open() as file, gzipped_by_name(file, path) as target:
        target.write(WORD_LIST_SIGNATURE + "".join(lines).encode())
    return len(words)


def _spellings(predictor: Predictor, shares: Shares) -> dict[int, str]:
    """Return the words by id, the most frequent first."""
    spellings = offered_spellings(predictor)
    ids = np.array(list(spellings), np.int64)
    ids = ids[np.argsort(-shares[ids], kind="stable")].tolist()
    return {word: spellings[word] for word in ids if _WRITABLE.fullmatch(spellings[word])}


def _android_lines(
    predictor: Predictor, words: dict[int, str], frequencies: Frequencies, locale: str
) -> Iterator[str]:
    shares, firsts, seconds, pairs = frequencies
    allows = predictor.word_filter.allows_after
    of_word = _on_androids_scale(shares)
    of_pair = _on_androids_scale(pairs / np.maximum(shares[firsts], 1e-99))
    # Android stores a bigram as a rise over its word's own frequency.
    is_listed = np.isin(np.arange(len(shares)), list(words))
    rising = np.flatnonzero((of_pair > of_word[seconds]) & is_listed[firsts] & is_listed[seconds])
    bounds = firsts[rising].searchsorted(np.arange(len(shares) + 1)).tolist()
    yield (
        f"dictionary=main:{locale.lower()},locale={locale},description=nextword {locale},"
        f"date={int(time.time())},version=54\n"
    )
    for word, spelling in words.items():
        yield f" word={spelling},f={of_word[word]}\n"
        own = rising[bounds[word] : bounds[word + 1]]
        ranked = own[np.argsort(-pairs[own], kind="stable")] if len(own) > 1 else own
        followers = ((words[seconds.item(pair)], of_pair.item(pair)) for pair in ranked.tolist())
        allowed = (one for one in followers if allows(f"{spelling} ", one[0]))
        for follower, value in islice(allowed, MAX_FOLLOWERS):
            yield f"  bigram={follower},f={value}\n"


def _on_androids_scale(chances: Shares) -> np.ndarray:
    """The lowest value is 1, since 0 marks profanity."""
    steps = STEPS_PER_DOUBLING * np.log2(np.maximum(chances, 1e-99))
    return np.rint(MAX_FREQUENCY + steps).clip(1, MAX_FREQUENCY).astype(np.int64)
