"""Stage 2, vocabulary. In: the forms of all shards. Out: word ids, in alphabetical order."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nextword.counting.shards import Shard
from nextword.kernels import kernel
from nextword.text.characters import Bytes, fold, tidy
from nextword.text.shapes import SMALL, shapes_of
from nextword.text.strings import Ids, Positions, Strings
from nextword.text.tokenizer import MARKERS, UNKNOWN


@dataclass(frozen=True)
class VocabularyLimits:
    """A word is kept if it meets all three. The others are counted as the unknown word."""

    min_count: int = 1
    size: int | None = None
    coverage: float = 1.0


@dataclass
class Renumbering:
    """The word id and the shape of each form of one shard."""

    words: Ids
    shapes: Bytes


@dataclass
class CorpusVocabulary:
    words: Strings
    """The markers, then the folded words."""
    spellings: Strings
    counts: NDArray[np.int64]
    renumberings: list[Renumbering]


def build_vocabulary(shards: Sequence[Shard], limits: VocabularyLimits) -> CorpusVocabulary:
    all_forms = Strings.from_lines(np.concatenate([shard.forms.text for shard in shards]))
    forms, form_ids = all_forms.distinct()
    shard_forms = np.split(form_ids, np.cumsum([shard.forms.size for shard in shards])[:-1])
    uses = np.zeros((forms.size, 2), np.int64)
    for shard, ids in zip(shards, shard_forms, strict=True):
        _add_rows(uses, ids, shard.uses)

    words, word_of_form = forms.convert(fold).distinct()
    counts = np.bincount(word_of_form, uses[:, 0] + uses[:, 1]).astype(np.int64)
    kept = _choose(words, counts, limits)
    new_ids = np.full(words.size, UNKNOWN, np.uint32)
    new_ids[kept] = np.arange(len(kept))

    shapes = shapes_of(forms)
    usual_forms = _usual_forms(word_of_form, uses, shapes, words.size)
    id_of_form = new_ids[word_of_form]
    return CorpusVocabulary(
        words=words.take(kept),
        spellings=forms.take(usual_forms[kept]).convert(tidy),
        counts=np.bincount(new_ids, counts).astype(np.int64),
        renumberings=[Renumbering(id_of_form[ids], shapes[ids]) for ids in shard_forms],
    )


def _choose(words: Strings, counts: NDArray[np.int64], limits: VocabularyLimits) -> Positions:
    markers = len(MARKERS)
    kept = markers + np.flatnonzero(counts[markers:] >= limits.min_count)
    kept = kept[words.take(kept).alphabetical_order()]
    if limits.size is not None or limits.coverage < 1:
        by_count = np.argsort(-counts[kept], kind="stable")
        covered = np.cumsum(counts[kept[by_count]])
        enough = np.searchsorted(covered, limits.coverage * counts[markers:].sum()) + 1
        kept = kept[np.sort(by_count[:enough][: limits.size])]
    return np.concatenate((np.arange(markers), kept))


@kernel
def _add_rows(totals: NDArray[np.int64], rows: Ids, amounts: NDArray[np.int64]) -> None:
    for index, row in enumerate(rows):
        totals[row, 0] += amounts[index, 0]
        totals[row, 1] += amounts[index, 1]


@kernel
def _usual_forms(
    word_of_form: Ids, uses: NDArray[np.int64], shapes: Bytes, words: int
) -> Positions:
    """Pick the form most used where case shows. Failing that, small letters, then the most used."""
    usual = np.full(words, -1, np.int64)
    for form, word in enumerate(word_of_form):
        rival = usual[word]
        claim = (uses[form, 1], shapes[form] == SMALL, uses[form, 0])
        if rival < 0 or claim > (uses[rival, 1], shapes[rival] == SMALL, uses[rival, 0]):
            usual[word] = form
    return usual
