"""Turning another toolkit's ARPA file into a model."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from nextword.corpus import Reading
from nextword.corpus.decoding import HEAD_SIZE, decode, guess_encoding
from nextword.corpus.lines import BLOCK_SIZE
from nextword.corpus.reading import MIXED
from nextword.corpus.streams import LocalFile
from nextword.errors import NextwordError
from nextword.file_kinds import Kind
from nextword.files import PathLike
from nextword.formats.arpa_case import merge_case_variants
from nextword.formats.arpa_reader import ArpaReader, Entries
from nextword.model.model import ModelContents
from nextword.model.packing import check_bits_option, pack_trie
from nextword.model.tables import NEVER, Table
from nextword.model.vocabulary import pack_vocabulary
from nextword.outputs import Output
from nextword.prediction.predictor import Predictor
from nextword.text.characters import fold, tidy
from nextword.text.language import language_of
from nextword.text.strings import Ids, Positions, Strings
from nextword.text.tokenizer import END, MARKERS, NUMBER, START, UNKNOWN

_SAMPLE_WORDS = 3000


def import_arpa(
    arpa: PathLike,
    output: PathLike,
    *,
    bits: int = 32,
    lang: str | None = None,
    encoding: str | None = None,
) -> Predictor:
    """Convert an ARPA file, plain or compressed, write the model to `output`, and open it.

    Words are matched without case, so n-grams that differ only in case are merged. Without
    `lang`, the language is the one that our export wrote, or else is told from the words.

    >>> nextword.export_arpa(nextword.train("notes.txt", "notes.nextword").model, "notes.arpa")
    >>> nextword.import_arpa("notes.arpa", "again.nextword").model.language
    'en'
    """
    check_bits_option(bits)
    Output(output, Kind.MODEL).check([arpa])
    reading, reader = Reading(lang=lang, encoding=encoding), ArpaReader(str(arpa))
    orders = reader.read(_blocks(arpa, reading))
    words, spellings, new_ids = _vocabulary(list(reader.words), orders[0])
    folded = [entries._replace(words=new_ids[entries.words]) for entries in orders]
    has_variants = len(np.unique(new_ids)) < len(new_ids)
    merged = merge_case_variants(orders, new_ids) if has_variants else folded
    del orders
    tables = _tables(merged, words, reader.name)
    levels, arrays = pack_trie(tables, bits)
    language = reading.language or reader.language or _guess_language(words, tables[0])
    settings = {
        "language": "" if language == MIXED else language,
        "method": "imported",
        "normalised": reader.normalised,
        "bits": bits,
        "levels": levels,
        "case_variants_dropped": sum(map(_case_variants, folded, tables)),
    }
    arrays |= pack_vocabulary(words, spellings, np.empty((0, 3), np.uint32))
    return Predictor(ModelContents(settings, arrays).write(output))


def _blocks(path: PathLike, reading: Reading) -> Iterator[bytes]:
    stream = LocalFile(str(path), 0, Path(path).expanduser())
    with stream.open() as file:
        encoding = reading.encoding or guess_encoding(file.read(HEAD_SIZE + 1), stream.name)
    with stream.open() as file:
        chunks = iter(lambda: file.read(BLOCK_SIZE), b"")
        yield from decode(chunks, stream.name, encoding, strict=True, repairs=Counter())


def _guess_language(words: Strings, unigrams: Table) -> str:
    """Judge a text drawn from the unigrams, since it is frequent words that tell a language."""
    weights = 10.0 ** unigrams.probabilities[len(MARKERS) :].astype(float)
    if not len(weights):
        return ""
    drawn = np.random.default_rng(0).choice(len(weights), _SAMPLE_WORDS, p=weights / weights.sum())
    return language_of(" ".join(words.take(len(MARKERS) + drawn).tolist()))


def _vocabulary(written: list[str], unigrams: Entries) -> tuple[Strings, Strings, Ids]:
    """Return the folded words, their spellings, and the id of each word of the file."""
    folded = [fold(word) or word for word in written]
    # Speech toolkits write every word in capitals, which says nothing of its spelling.
    has_case = not "".join(word for word in written if not word.startswith("<")).isupper()
    likeliest_last = unigrams.words[np.argsort(unigrams.probabilities, kind="stable"), 0].tolist()
    spellings = {
        folded[i]: tidy(written[i] if has_case else written[i].lower()) for i in likeliest_last
    }
    spellings |= {marker: marker for marker in MARKERS}
    words = [*MARKERS, *sorted(spellings.keys() - MARKERS)]
    ids = {word: index for index, word in enumerate(words)}
    new_ids = np.array([ids[word] for word in folded], np.uint32)
    return Strings.of(words), Strings.of(map(spellings.__getitem__, words)), new_ids


def _tables(orders: list[Entries], words: Strings, name: str) -> list[Table]:
    # An n-gram's key is its context's position times the vocabulary's size, plus its last word.
    size = words.size
    keys, tables = [np.arange(size)], [_unigram_table(orders[0], size)]
    for entries in orders[1:]:
        rows = _within_a_line(entries.words)
        entries = Entries._make(column[rows] for column in entries)
        contexts = entries.words[:, 0].astype(np.int64)
        for level_keys, column in zip(keys[1:], entries.words.T[1:], strict=False):
            wanted = contexts * size + column
            contexts = level_keys.searchsorted(wanted)
            if len(missing := np.flatnonzero(np.append(level_keys, -1)[contexts] != wanted)):
                ngram = " ".join(words.take(entries.words[missing[0]]).tolist())
                raise NextwordError(f"{name} has the n-gram {ngram!r}, but not its context.")
        own_keys = contexts * size + entries.words[:, -1]
        kept = _likeliest_of_each(own_keys, entries)
        tables[-1].starts = contexts[kept].searchsorted(np.arange(len(keys[-1]) + 1))
        keys.append(own_keys[kept])
        columns = entries.words[kept, -1], entries.probabilities[kept], entries.backoffs[kept]
        tables.append(Table(*columns, np.zeros(len(kept) + 1, np.int64)))
    tables[-1].backoffs[:] = 0
    return tables


def _unigram_table(entries: Entries, size: int) -> Table:
    kept = _likeliest_of_each(entries.words[:, 0].astype(np.int64), entries)
    probabilities, backoffs = np.full(size, np.nan, np.float32), np.zeros(size, np.float32)
    probabilities[entries.words[kept, 0]] = entries.probabilities[kept]
    backoffs[entries.words[kept, 0]] = entries.backoffs[kept]
    # To a model without our markers, numbers and addresses are unknown words.
    classes = probabilities[NUMBER : len(MARKERS)]
    classes[np.isnan(classes)] = probabilities[UNKNOWN]
    probabilities[np.isnan(probabilities)] = probabilities[START] = NEVER
    backoffs[END] = 0
    words = np.arange(size, dtype=np.uint32)
    return Table(words, probabilities, backoffs, np.zeros(size + 1, np.int64))


def _within_a_line(ngrams: Ids) -> Positions:
    return np.flatnonzero(((ngrams[:, :-1] != END) & (ngrams[:, 1:] != START)).all(axis=1))


def _likeliest_of_each(keys: Positions, entries: Entries) -> Positions:
    order = np.argsort(keys, kind="stable")
    is_first = np.diff(keys[order], prepend=-1) != 0
    return order if is_first.all() else np.lexsort((-entries.probabilities, keys))[is_first]


def _case_variants(entries: Entries, table: Table) -> int:
    if entries.words.shape[1] == 1:
        return len(entries.words) - len(np.unique(entries.words))
    return len(_within_a_line(entries.words)) - len(table.words)
