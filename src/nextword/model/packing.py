"""Tables to the bit-packed arrays of a trie, and back. docs/formats.md describes the arrays."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nextword.bits import Cells, cells_for, pack_into, unpack, width_for
from nextword.errors import NextwordError
from nextword.execution.allocator import IN_MEMORY, Allocator
from nextword.model.file import ModelFile
from nextword.model.tables import MAX_ORDER, NEVER, Floats, Table
from nextword.model.trie import BLOCK, LEVEL, Trie, tier_sizes

VALUE_BITS = (8, 16, 32)
Packed = tuple[dict[str, Any], dict[str, Cells]]


def check_bits_option(bits: int) -> None:
    if bits not in VALUE_BITS:
        raise NextwordError(f"Values are stored in 8, 16 or 32 bits, not {bits!r}.")


def pack_trie(
    tables: Sequence[Table], bits: int, allocator: Allocator = IN_MEMORY
) -> tuple[list[dict[str, Any]], dict[str, Cells]]:
    """Return a description of each level, and the arrays of all."""

    def pack_level(level: int) -> Packed:
        return _pack_level(tables, level, bits, allocator)

    levels = list(allocator.stream(pack_level, range(len(tables))))
    arrays = {
        f"{order}.{name}": cells
        for order, (_, named) in enumerate(levels, 1)
        for name, cells in named.items()
    }
    return [description for description, _ in levels], arrays


def _pack_level(tables: Sequence[Table], level: int, bits: int, allocator: Allocator) -> Packed:
    """Go through a table by slices twice: for the sizes and scales, and then to pack."""
    table, counts = tables[level], [len(table.probabilities) for table in tables]
    count, contexts = counts[level], 0
    extremes, backoff_extremes = [], []
    for part in allocator.slices(count):
        backoffs = table.backoffs[part][_are_contexts(table, part)]
        contexts += len(backoffs)
        extremes += _extremes(table.probabilities[part])
        backoff_extremes += _extremes(backoffs)
    scale, backoff_scale = _Scale.spanning(extremes, bits), _Scale.spanning(backoff_extremes, bits)

    sizes = level_cells(counts, level, contexts, bits)
    arrays = {name: allocator.zeros(size, np.uint64) for name, size in sizes.items()}
    maxima, rank = allocator.zeros(count // BLOCK, np.uint32), 0
    start_bits = width_for(int(table.starts[-1]))
    for part in allocator.slices(count):
        codes, is_context = scale.encode(table.probabilities[part]), _are_contexts(table, part)
        own = np.flatnonzero(is_context)
        if level:
            pack_into(arrays["words"], part.start, table.words[part], _word_bits(counts[0]))
        pack_into(arrays["probabilities"], part.start, codes, bits)
        maxima[part.start // BLOCK : part.stop // BLOCK] = _block_maxima(codes)
        if contexts:
            index = _rank_index(is_context, rank)
            arrays["contexts"][part.start // 32 :][: len(index)] = index
        pack_into(arrays["starts"], rank, table.starts[part][own], start_bits)
        pack_into(arrays["backoffs"], rank, backoff_scale.encode(table.backoffs[part][own]), bits)
        rank += len(own)
    pack_into(arrays["starts"], rank, table.starts[-1:], start_bits)
    _pack_tiers(maxima, arrays["maxima"], bits, allocator)
    description = {
        "ngrams": count,
        "contexts": contexts,
        "probability_scale": scale.decoding,
        "backoff_scale": backoff_scale.decoding,
    }
    return description, arrays


def _are_contexts(table: Table, part: slice) -> NDArray[np.bool_]:
    return (table.starts[1:][part] > table.starts[part]) | (table.backoffs[part] != 0)


def _word_bits(vocabulary_size: int) -> int:
    return width_for(vocabulary_size - 1)


class _Scale(NamedTuple):
    """Codes that are evenly spaced in log10, with 0 for never.

    Even steps give every probability the same relative error, and keep codes in order of value.
    """

    low: float
    step: float
    bits: int

    @staticmethod
    def spanning(values: Sequence[float], bits: int) -> "_Scale":
        low, high = min(values, default=0.0), max(values, default=0.0)
        return _Scale(low, (high - low) / (2**bits - 2) or 1.0, bits)

    @property
    def decoding(self) -> tuple[float, float]:
        """The base and the step."""
        return self.low - self.step, self.step

    def encode(self, values: Floats) -> NDArray[np.uint32]:
        steps = np.subtract(values, self.low, dtype=np.float64 if self.bits == 32 else np.float32)
        steps /= self.step
        steps += 1.5
        steps *= values > NEVER
        return steps.astype(np.uint32)


def _extremes(values: Floats) -> list[float]:
    possible = values > NEVER
    usable = values if possible.all() else values[possible]
    return [float(usable.min()), float(usable.max())] if len(usable) else []


def _block_maxima(codes: NDArray[np.uint32]) -> NDArray[np.uint32]:
    size = len(codes) // BLOCK
    blocks = codes[: size * BLOCK]
    while len(blocks) > size:
        blocks = np.maximum(blocks[::2], blocks[1::2])
    return blocks


def _pack_tiers(tier: NDArray[np.uint32], cells: Cells, bits: int, allocator: Allocator) -> None:
    packed = 0
    while len(tier):
        above = allocator.zeros(len(tier) // BLOCK, np.uint32)
        for part in allocator.slices(len(tier)):
            pack_into(cells, packed + part.start, tier[part], bits)
            above[part.start // BLOCK : part.stop // BLOCK] = _block_maxima(tier[part])
        tier, packed = above, packed + len(tier)


def _rank_index(flags: NDArray[np.bool_], set_before: int) -> Cells:
    """Return pairs of cells: 64 flags, and how many flags are set before them."""
    bitmap = np.packbits(np.pad(flags, (0, -len(flags) % 64)), bitorder="little").view(np.uint64)
    counts = np.bitwise_count(bitmap).astype(np.uint64)
    return np.column_stack((bitmap, np.cumsum(counts) - counts + set_before)).ravel()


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
