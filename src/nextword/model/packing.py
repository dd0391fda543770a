"""Tables to the bit-packed arrays of a trie, and back. docs/formats.md describes the arrays."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword.bits import Cells, cells_for, pack, unpack, width_for
from nextword.errors import NextwordError
from nextword.model.file import ModelFile
from nextword.model.tables import MAX_ORDER, NEVER, Floats, Table
from nextword.model.trie import BLOCK, LEVEL, Trie, tier_sizes

VALUE_BITS = (8, 16, 32)
Packed = tuple[dict[str, Any], dict[str, Cells]]


def check_bits_option(bits: int) -> None:
    if bits not in VALUE_BITS:
        raise NextwordError(f"Values are stored in 8, 16 or 32 bits, not {bits!r}.")


def pack_trie(
    tables: Sequence[Table],
    bits: int,
    run: Callable[[Callable[[int], Packed], Iterable[int]], Iterable[Packed]] = map,
) -> tuple[list[dict[str, Any]], dict[str, Cells]]:
    """Return a description of each level, and the arrays of all. `run` may use threads."""
    levels = list(run(lambda level: _pack_level(tables, level, bits), range(len(tables))))
    arrays = {
        f"{order}.{name}": cells
        for order, (_, named) in enumerate(levels, 1)
        for name, cells in named.items()
    }
    return [description for description, _ in levels], arrays


def _pack_level(tables: Sequence[Table], level: int, bits: int) -> Packed:
    table = tables[level]
    codes, scale = _quantise(table.probabilities, bits)
    is_context = (table.starts[1:] > table.starts[:-1]) | (table.backoffs != 0)
    contexts = np.flatnonzero(is_context)
    backoff_codes, backoff_scale = _quantise(table.backoffs[contexts], bits)
    starts = np.append(table.starts[contexts], table.starts[-1])
    arrays = {
        "words": pack(table.words[: len(codes) if level else 0], _word_bits(len(tables[0].words))),
        "probabilities": pack(codes, bits),
        "maxima": pack(_maxima(codes), bits),
        "contexts": _rank_index(is_context if len(contexts) else is_context[:0]),
        "starts": pack(starts, width_for(int(table.starts[-1]))),
        "backoffs": pack(backoff_codes, bits),
    }
    description = {
        "ngrams": len(codes),
        "contexts": len(contexts),
        "probability_scale": scale,
        "backoff_scale": backoff_scale,
    }
    return description, arrays


def _word_bits(vocabulary_size: int) -> int:
    return width_for(vocabulary_size - 1)


def _quantise(values: Floats, bits: int) -> tuple[NDArray[np.uint32], tuple[float, float]]:
    """Return codes, evenly spaced in log10, and the base and step that decode them. 0 is never.

    Even steps give every probability the same relative error, and keep codes in order of value.
    """
    possible = values > NEVER
    usable = values if possible.all() else values[possible]
    low, high = (float(usable.min()), float(usable.max())) if len(usable) else (0.0, 0.0)
    step = (high - low) / (2**bits - 2) or 1.0
    steps = np.subtract(values, low, dtype=np.float64 if bits == 32 else np.float32)
    steps /= step
    steps += 1.5
    steps *= possible
    return steps.astype(np.uint32), (low - step, step)


def _maxima(codes: NDArray[np.uint32]) -> NDArray[np.uint32]:
    tiers = [codes]
    for size in tier_sizes(len(codes)):
        blocks = tiers[-1][: size * BLOCK]
        while len(blocks) > size:
            blocks = np.maximum(blocks[::2], blocks[1::2])
        tiers.append(blocks)
    return np.concatenate([codes[:0], *tiers[1:]])


def _rank_index(flags: NDArray[np.bool_]) -> Cells:
    """Return pairs of cells: 64 flags, and how many flags are set before them."""
    bitmap = np.packbits(np.pad(flags, (0, -len(flags) % 64)), bitorder="little").view(np.uint64)
    counts = np.bitwise_count(bitmap).astype(np.uint64)
    return np.column_stack((bitmap, np.cumsum(counts) - counts)).ravel()


def level_cells(counts: Sequence[int], level: int, contexts: int, bits: int) -> dict[str, int]:
    """Return the 64-bit cells of each array of a level, given the n-grams of every level."""
    count = counts[level]
    return {
        "words": cells_for(count, _word_bits(counts[0]) if level else 0),
        "probabilities": cells_for(count, bits),
        "maxima": cells_for(sum(tier_sizes(count)), bits),
        "contexts": 2 * -(-count // 64) if contexts else 0,
        "starts": cells_for(contexts + 1, width_for([*counts, 0][level + 1])),
        "backoffs": cells_for(contexts, bits),
    }


def open_trie(file: ModelFile, vocabulary_size: int) -> Trie:
    """Locate a file's trie, making sure that kernels cannot be led outside its arrays."""
    with file.reading():
        described, bits = file.settings["levels"], file.settings["bits"]
        counts = [int(level["ngrams"]) for level in described]
        if bits not in VALUE_BITS or len(counts) > MAX_ORDER or counts[0] != vocabulary_size:
            raise ValueError("levels")
        levels = np.zeros(len(counts), LEVEL)
        for index, (level, description) in enumerate(zip(levels, described, strict=True)):
            count, contexts = counts[index], int(description["contexts"])
            level["count"], level["context_count"] = count, contexts
            level["value_bits"] = bits
            level["word_bits"] = _word_bits(vocabulary_size) if index else 0
            level["start_bits"] = width_for([*counts, 0][index + 1])
            level["base"], level["step"] = description["probability_scale"]
            level["backoff_base"], level["backoff_step"] = description["backoff_scale"]
            level["first_block"] = sum(earlier // BLOCK for earlier in counts[:index])
            scales = [*description["probability_scale"], *description["backoff_scale"]]
            if not (0 <= contexts <= count and np.isfinite(scales).all()):
                raise ValueError("level")
            for name, cells in level_cells(counts, index, contexts, bits).items():
                first, stop = file.span(f"{index + 1}.{name}")
                if first % 8 or stop - first != 8 * cells:
                    raise ValueError(name)
                level[name] = 8 * first
    return Trie(file.pages, levels)


def unpack_trie(file: ModelFile, trie: Trie) -> list[Table]:
    """Return the stored values as tables."""
    with file.reading():
        counts = [*trie.levels["count"].tolist(), 0]
        tables = [_unpack_level(file, order, level) for order, level in enumerate(trie.levels, 1)]
        for table, extensions in zip(tables, counts[1:], strict=True):
            in_order = table.starts[0] == 0 and (np.diff(table.starts) >= 0).all()
            if not in_order or table.starts[-1] != extensions or (table.words >= counts[0]).any():
                raise ValueError("level")
        return tables


def _unpack_level(file: ModelFile, order: int, level: np.void) -> Table:
    count, contexts = int(level["count"]), int(level["context_count"])

    def read(name: str, size: int, width: str) -> NDArray[np.int64]:
        return unpack(file.array(f"{order}.{name}", np.uint64), 0, size, level[width])

    def decode(name: str, size: int, base: float, step: float) -> Floats:
        codes = read(name, size, "value_bits")
        return np.where(codes > 0, base + step * codes, NEVER).astype(np.float32)

    bitmap = file.array(f"{order}.contexts", np.uint64)[::2].copy().view(np.uint8)
    is_context = np.unpackbits(bitmap, bitorder="little")[:count] if contexts else np.zeros(count)
    backoffs = np.zeros(count, np.float32)
    backoffs[is_context > 0] = decode(
        "backoffs", contexts, level["backoff_base"], level["backoff_step"]
    )
    ranks = np.append(0, np.cumsum(is_context, dtype=np.int64))
    return Table(
        words=(read("words", count, "word_bits") if order > 1 else np.arange(count)).astype("u4"),
        probabilities=decode("probabilities", count, level["base"], level["step"]),
        backoffs=backoffs,
        starts=read("starts", contexts + 1, "start_bits")[ranks],
    )
