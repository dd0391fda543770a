"""`nextword.count`: saving the counts of a text, so that a corpus can grow batch by batch."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from nextword.corpus import Cleaning
from nextword.counting.file import BLOCK_ROWS, CountWriter, Packed, pack_fields
from nextword.counting.ingest import ingest
from nextword.counting.inputs import open_text_and_counts, origin_of, refuse_whole_corpus_cleaning
from nextword.counting.partitions import Partition, map_partitions
from nextword.counting.rows import RowLayout
from nextword.counting.sampling import draw_lines
from nextword.counting.shards import FORM_MASK, Shard
from nextword.counting.sorting import merge_equal_rows
from nextword.counting.tally import unpack_fields
from nextword.counting.vocabulary import Renumbering, VocabularyLimits, merge_forms, number_words
from nextword.execution.resources import Resources
from nextword.execution.storage import Store
from nextword.file_kinds import Kind
from nextword.model.tables import MAX_ORDER
from nextword.options.arguments import CountArguments
from nextword.options.declaring import check_whole, takes
from nextword.outputs import Output
from nextword.text.strings import Ids
from nextword.text.tokenizer import END, MARKERS

_SAMPLE_WORDS = 5_000_000
# The ranker samples these lines again by their hashes, so the two need different seeds.
_SEED_OFFSET = 1 << 40


@dataclass(frozen=True)
class CountSummary:
    language: str
    words: int
    lines: int
    sampled_lines: int
    """The lines that the file holds whole, for the ranker."""
    bytes: int
    repairs: Counter[str]
    notes: list[str]


@takes(CountArguments)
def count(arguments: CountArguments) -> CountSummary:
    """Count text, and earlier count files, into a file that `train` takes as an input.

    With `ranker` it keeps the lines too, up to 5 million words.
    The options are those of `nextword count`.

    >>> nextword.count(iter(["good morning", "good night"]), "greetings.counts").words
    4
    """
    order, resources = arguments.order, Resources.of(arguments)
    check_whole("order", order, 1, MAX_ORDER)
    check_whole("seed", arguments.seed, 0)
    refuse_whole_corpus_cleaning(Cleaning.of(arguments), "count files")
    counts = Output(arguments.output, Kind.COUNTS)
    corpus, count_files = open_text_and_counts(arguments, counts)
    with resources.open_workspace(arguments.output) as workspace, counts.open() as file:
        text = ingest(corpus, workspace, count_files)
        merged = merge_forms(text.shards, workspace)
        whole = Shard(merged.forms.text, merged.uses[:0], merged.uses, text.words, text.lines)
        writer = CountWriter(file, origin_of(corpus, order), whole, text.offensive)
        merged.of_shards.append(np.arange(merged.forms.size, dtype=np.uint32))
        vocabulary = number_words(merged, VocabularyLimits(keep_secrets=True), workspace)
        word_of_form = vocabulary.renumberings.pop().words[:]
        form_of_word = np.unique(word_of_form, return_index=True)[1].astype(np.uint32)
        del merged, whole

        in_lines = sum(shard.written_words for shard in text.shards if not shard.saved)
        share = _SAMPLE_WORDS / max(in_lines, 1) if arguments.ranker else 0
        job = partial(_sample, share, arguments.seed + _SEED_OFFSET, workspace.store)
        pairs = zip(text.shards, vocabulary.renumberings, strict=True)
        rest, sampled = [], 0
        for sample, others in workspace.distribute(job, pairs, lambda pair: pair[0].bytes_to_scan):
            rest.append(others)
            if sample.lines:
                writer.add_sample(sample)
                sampled += sample.lines

        layout = RowLayout.fitting(max(order, 2), vocabulary.words.size)
        pack = partial(_pack_partition, layout, form_of_word)
        for blocks in map_partitions(pack, rest, vocabulary, layout, workspace):
            for block in blocks:
                writer.add_rows(block)
        writer.finish()
    size = counts.target.stat().st_size
    return CountSummary(
        corpus.language, text.words, text.lines, sampled, size, text.repairs, text.notes()
    )


def _sample(
    share: float, seed: int, store: Store, pair: tuple[Shard, Renumbering]
) -> tuple[Shard, Shard]:
    """Return the sampled lines of a shard, with only the forms that they use, and the others."""
    shard = pair[0]
    is_drawn = draw_lines(*pair, share, seed)
    drawn = shard.tokens[:][is_drawn]
    used = np.union1d(np.arange(len(MARKERS)), drawn & FORM_MASK)
    forms = used.searchsorted(drawn & FORM_MASK).astype(np.uint32)
    sample = Shard(
        form_lines=shard.forms.take(used).text,
        tokens=forms | drawn & ~np.uint32(FORM_MASK),
        uses=drawn[:0],
        # An estimate will do: a reader gives the counts the file's total less this.
        words=shard.written_words * len(drawn) // max(len(shard.tokens), 1),
        lines=int(np.count_nonzero(forms == END)),
    )
    if shard.weights is None:
        return sample, shard.with_tokens(~is_drawn, store)
    # The sample has a line once, and its other copies stay.
    left = shard.weights[:] - is_drawn
    return sample, replace(shard, weights=left).with_tokens(left > 0, store)


def _pack_partition(layout: RowLayout, form_of_word: Ids, partition: Partition) -> list[Packed]:
    rows, blocks = merge_equal_rows(partition.rows, layout), []
    weights = rows.weights_of(slice(None))
    for first in range(0, rows.size, BLOCK_ROWS):
        own = np.arange(first, min(first + BLOCK_ROWS, rows.size), dtype=np.uint32)
        fields = unpack_fields(rows.cells, own, layout)
        fields[:-1] = form_of_word.take(fields[:-1])
        blocks.append(pack_fields(np.vstack((fields, weights[own]))))
    return blocks
