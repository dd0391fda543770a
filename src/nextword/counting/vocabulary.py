"""Stage 2, vocabulary. In: the forms of all shards. Out: word ids, in alphabetical order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nextword.counting.abbreviations import are_abbreviations
from nextword.counting.capitals import join_capitals
from nextword.counting.shards import FORM_MASK, Shard
from nextword.counting.spread import COLUMNS, MIN_CODE_LINES, Uses, add_uses, are_secret, count_uses
from nextword.errors import NextwordError
from nextword.execution.storage import Stored
from nextword.execution.workspace import Workspace
from nextword.kernels import kernel
from nextword.text.characters import Bytes, fold, tidy
from nextword.text.shapes import SMALL, shapes_of
from nextword.text.strings import Ids, Positions, Strings
from nextword.text.tokenizer import HANDLE, MARKERS, UNKNOWN

Flags = NDArray[np.bool_]

MAX_COUNT = 2**32 - 1
"""The highest count of a token, and so of any n-gram."""

# The memory that a form takes, besides that for each of its letters.
_MERGING_BYTES, _SORTING_BYTES, _LETTER_BYTES = 112, 170, 6


@dataclass(frozen=True)
class VocabularyLimits:
    """A word is kept if it meets them all. The others are counted as the unknown word."""

    min_count: int = 1
    size: int | None = None
    coverage: float = 1.0
    min_code_lines: int = MIN_CODE_LINES
    keep_secrets: bool = False
    """For counts that are not yet a model, where more text may show that a word is common."""


@dataclass
class Renumbering:
    """The word id and the shape of each form of one shard."""

    words: Stored
    shapes: Stored

    def apply(self, tokens: Ids) -> Ids:
        return self.words[:].take(tokens & FORM_MASK)


@dataclass
class CorpusVocabulary:
    words: Strings
    """The markers, then the folded words."""
    spellings: Strings
    counts: NDArray[np.int64]
    renumberings: list[Renumbering]
    is_secret: Flags
    """None is, unless the limits kept secrets."""
    abbreviations: Ids


@dataclass
class MergedForms:
    forms: Strings
    """In order of first appearance."""
    uses: Uses
    of_shards: list[Stored]
    """For each shard, where each of its forms went."""


def merge_forms(shards: Sequence[Shard], workspace: Workspace) -> MergedForms:
    """Merge a batch of shards at a time, so that memory goes by the distinct forms alone."""
    merged = MergedForms(Strings.of([]), np.zeros((0, COLUMNS), np.int64), [])
    spare = workspace.spare()
    for batch in _batches(shards, spare // 3):
        known = merged.forms.size
        texts = [merged.forms.text, *(shard.form_lines[:] for shard in batch)]
        merged.forms, ids = Strings.from_lines(np.concatenate(texts)).distinct()
        del texts
        merged.uses = np.pad(merged.uses, ((0, merged.forms.size - known), (0, 0)))
        for shard in batch:
            own, known = ids[known : known + len(shard.uses)].copy(), known + len(shard.uses)
            add_uses(merged.uses, own, shard.uses[:])
            merged.of_shards += workspace.scratch.keep(own)
        size = merged.forms.size * _SORTING_BYTES + len(merged.forms.text) * _LETTER_BYTES
        if size > spare:
            # Reckon with the shards still to come, so that one refusal names a cap that will do.
            purpose = f"A vocabulary of {merged.forms.size:,} or more distinct words"
            whole, advice = size * len(shards) // len(merged.of_shards), ", or use --sample"
            try:
                spare = workspace.memory.provide(size, spare, purpose)
            except NextwordError:
                raise workspace.memory.refusal(whole, spare, purpose, advice) from None
        workspace.page_out_if_needed()
    return merged


def _batches(shards: Sequence[Shard], free_bytes: int) -> Iterator[list[Shard]]:
    batch, size = [], 0
    for shard in shards:
        batch.append(shard)
        size += len(shard.uses) * _MERGING_BYTES + len(shard.form_lines) * _LETTER_BYTES
        if size > free_bytes or shard is shards[-1]:
            yield batch
            batch, size = [], 0


def build_vocabulary(
    shards: Sequence[Shard], limits: VocabularyLimits, workspace: Workspace
) -> CorpusVocabulary:
    return number_words(merge_forms(shards, workspace), limits, workspace)


def number_words(
    merged: MergedForms, limits: VocabularyLimits, workspace: Workspace
) -> CorpusVocabulary:
    forms, uses = merged.forms, merged.uses
    words, word_of_form = forms.convert_by_script(fold).distinct()
    if not limits.keep_secrets:  # More text may yet show that such a form is a word of its own.
        word_of_form = join_capitals(forms, words, word_of_form)
    counts, is_secret, is_abbreviation = _add_up_forms(word_of_form, uses, words, limits)
    kept = _choose(words, counts, ~is_secret | limits.keep_secrets, limits)
    # As unknown words, the few secrets would decide what is offered after every unknown word.
    new_ids = np.where(is_secret, HANDLE, UNKNOWN).astype(np.uint32)
    new_ids[kept] = np.arange(len(kept))

    shapes = shapes_of(forms)
    usual_forms = _usual_forms(word_of_form, uses, shapes, words.size)
    id_of_form, counts = new_ids[word_of_form], np.bincount(new_ids, counts).astype(np.int64)
    if counts.max() > MAX_COUNT:
        raise NextwordError(
            f"One token may occur at most {MAX_COUNT:,} times, and one occurs {counts.max():,} "
            "times. Read less with --sample."
        )
    renumberings = [
        Renumbering(*workspace.store.keep(id_of_form[ids], shapes[ids]))
        for ids in (stored[:] for stored in merged.of_shards)
    ]
    spellings = forms.take(usual_forms[kept]).convert_by_script(tidy)
    abbreviations = np.flatnonzero(is_abbreviation[kept]).astype(np.uint32)
    return CorpusVocabulary(
        words.take(kept), spellings, counts, renumberings, is_secret[kept], abbreviations
    )


def _add_up_forms(
    word_of_form: Ids, uses: Uses, words: Strings, limits: VocabularyLimits
) -> tuple[NDArray[np.int64], Flags, Flags]:
    """Return each word's count, whether it is a secret, and whether it is an abbreviation."""
    totals = np.zeros((words.size, COLUMNS), np.int64)
    add_uses(totals, word_of_form, uses)
    is_secret = are_secret(totals, limits.min_code_lines)
    return count_uses(totals), is_secret, are_abbreviations(words, totals)


def _choose(
    words: Strings, counts: NDArray[np.int64], is_allowed: Flags, limits: VocabularyLimits
) -> Positions:
    markers = len(MARKERS)
    kept = markers + np.flatnonzero((is_allowed & (counts >= max(limits.min_count, 1)))[markers:])
    kept = kept[words.take(kept).alphabetical_order()]
    if limits.size is not None or limits.coverage < 1:
        by_count = np.argsort(-counts[kept], kind="stable")
        covered = np.cumsum(counts[kept[by_count]])
        enough = np.searchsorted(covered, limits.coverage * counts[markers:].sum()) + 1
        kept = kept[np.sort(by_count[:enough][: limits.size])]
    return np.concatenate((np.arange(markers), kept))


@kernel
def _usual_forms(
    word_of_form: Ids, uses: NDArray[np.int64], shapes: Bytes, words: int
) -> Positions:
    """Pick the form most used where case shows. Failing that, small letters, then the most used."""
    usual = np.full(words, -1, np.int64)
    for form, word in enumerate(word_of_form):
        best = usual[word]
        claim = (uses[form, 1], shapes[form] == SMALL, uses[form, 0])
        if best < 0 or claim > (uses[best, 1], shapes[best] == SMALL, uses[best, 0]):
            usual[word] = form
    return usual
