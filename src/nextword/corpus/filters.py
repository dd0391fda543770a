"""Applying the cleaning options to the sources of a corpus."""

import hashlib
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from nextword.corpus.blocks import Block
from nextword.corpus.inputs import find
from nextword.corpus.lines import lines_of
from nextword.corpus.reading import Reading
from nextword.corpus.source import Source, examine
from nextword.corpus.stop_list import read_stop_words
from nextword.errors import NextwordError
from nextword.files import PathLike
from nextword.text.cleaning import Cleaner, Cleaning
from nextword.text.language import foreign_language
from nextword.text.misspellings import find_corrections
from nextword.text.strings import number_spans
from nextword.text.tokenizer import WORD, token_spans, tokenize
from nextword.text.wordlists import LISTED_LANGUAGES


def add_cleaning(sources: Sequence[Source], cleaning: Cleaning, language: str) -> Cleaner:
    """Make the sources yield cleaned text. Duplicates and misspellings each cost a pass now."""
    own_stop_words = None
    if cleaning.stop_words is not None:
        own_stop_words = read_stop_words(cleaning.stop_words, language)
        # Models and count files name the list by its content: a path may be private, or differ.
        checksum = zlib.crc32(" ".join(sorted(own_stop_words)).encode())
        cleaning = replace(cleaning, stop_words=f"(checksum {checksum:08x})")
    elif cleaning.drop_stop_words and language not in LISTED_LANGUAGES:
        listed = ", ".join(LISTED_LANGUAGES)
        raise NextwordError(
            f"--drop-stop-words needs --lang to be one of {listed}, or your own --stop-words."
        )
    if cleaning.drop_foreign and not language:
        raise NextwordError("--drop-foreign cannot tell the language to keep. Give --lang.")
    dictionary = _read_dictionary(cleaning.dictionary) if cleaning.dictionary else None
    cleaner = Cleaner(cleaning, language, dictionary, own_stop_words=own_stop_words)

    if cleaning.drop_duplicates:
        for source, is_first in zip(sources, _first_occurrences(sources), strict=True):
            source.filters.append(partial(_drop_duplicates, is_first))
    if cleaning.merge_misspellings:
        found = find_corrections(_count_forms(sources))
        wrong = found.keys() - (dictionary or ())
        cleaner = replace(cleaner, corrections={word: found[word] for word in sorted(wrong)})
    for source in sources:
        if cleaning.drop_foreign:
            source.filters.append(partial(_drop_foreign, language))
        if cleaning.rewrites:
            source.filters.append(partial(_rewrite, cleaner))
    return cleaner


def _read_dictionary(path: PathLike) -> frozenset[str]:
    sources = (examine(found, Reading(format="text"))[0] for found in find(path, None))
    blocks = (block for source in sources for block in source.blocks())
    # Hunspell puts flags after a slash.
    entries = "\n".join(line.partition("/")[0] for line in lines_of(blocks))
    return frozenset(tokenize(entries))


def _first_occurrences(sources: Sequence[Source]) -> list[NDArray[np.bool_]]:
    """Return for each line of each source whether it is the first of its kind in the corpus."""
    digests = [np.frombuffer(b"".join(map(line_digests, s.blocks())), np.uint64) for s in sources]
    is_first = np.zeros(sum(map(len, digests)), np.bool_)
    is_first[np.unique(np.concatenate(digests), return_index=True)[1]] = True
    return np.split(is_first, np.cumsum([len(own) for own in digests[:-1]], dtype=np.int64))


def line_digests(block: bytes) -> bytes:
    """Return eight bytes for each line, equal for lines that are duplicates."""
    lines = block.split(b"\n")[:-1]
    return b"".join(hashlib.blake2b(line.strip(), digest_size=8).digest() for line in lines)


def _drop_duplicates(
    is_first: NDArray[np.bool_], blocks: Iterable[Block], repairs: Counter[str]
) -> Iterator[Block]:
    for block in blocks:
        keep, is_first = np.split(is_first, [block.text.count(b"\n")])
        if block.is_word_list:  # Its counts are no copies of a line.
            yield block
        else:
            yield _keep(Block(block.text), keep, repairs, "duplicate lines dropped")


def _drop_foreign(language: str, blocks: Iterable[Block], repairs: Counter[str]) -> Iterator[Block]:
    for block in blocks:
        lines = lines_of([block.text])
        keep = np.array([not foreign_language(line, language) for line in lines], bool)
        yield _keep(block, keep, repairs, "foreign lines dropped")


def _keep(block: Block, keep: NDArray[np.bool_], repairs: Counter[str], label: str) -> Block:
    if keep.all():
        return block
    repairs[label] += int(np.count_nonzero(~keep))
    return block.select(keep)


def _rewrite(cleaner: Cleaner, blocks: Iterable[Block], _: Counter[str]) -> Iterator[Block]:
    for block in blocks:
        if block.counts is not None and cleaner.cleaning.split_sentences:
            yield block.rewritten(cleaner.clean)
        else:
            yield block._replace(text=cleaner.clean(block.text))


def _count_forms(sources: Sequence[Source]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for source in sources:
        for block in source.counted_blocks():
            text = np.frombuffer(block.text, np.uint8)
            spans = token_spans(text)
            _, starts, stops = spans[spans[:, 0] == WORD].T.copy()
            forms, ids = number_spans(text.copy(), starts, stops)
            uses = np.bincount(ids, block.counts_at(starts)).astype(np.int64)
            counts.update(dict(zip(forms.tolist(), uses.tolist(), strict=True)))
    return counts
