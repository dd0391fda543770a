"""How the vocabulary grows with the text, and how much of it covers how much text."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nextword.exploration.frequencies import Counts, Figures, Spectrum, histogram, spaced_ranks
from nextword.exploration.study import Study, View
from nextword.text.strings import Positions

PERCENTS = (50, 80, 90, 95, 99)

_NEVER = np.iinfo(np.int64).max
_GROWTH_POINTS = 50


def coverage(study: Study) -> list[Figures]:
    lexicon = study.lexicon

    def describe(view: View) -> Figures:
        counts, words = lexicon.counts[view.row], study.spectrum(view)
        needed = np.array([words.needed_for(percent) for percent in PERCENTS])
        stemmed = _merged(counts, lexicon.stems[1]) if lexicon.stems else None
        return {
            "percents": list(PERCENTS),
            "words": _curve(words, needed),
            "stemmed": _curve(stemmed, needed) if stemmed else None,
            "corrected": _curve(_merged(counts, lexicon.corrections), needed),
        }

    return [{"coverage": describe(view)} for view in study.views]


def _merged(counts: Counts, groups: NDArray[np.integer[Any]]) -> Spectrum:
    return Spectrum(histogram(np.bincount(groups, counts).astype(np.int64)))


def _curve(spectrum: Spectrum, words_needed: Positions) -> Figures:
    ranks = spaced_ranks(spectrum.distinct)
    return {
        "distinct": spectrum.distinct,
        "needed": [spectrum.needed_for(percent) for percent in PERCENTS],
        "covered_by_as_many": spectrum.coverage(words_needed).tolist(),
        "ranks": ranks.tolist(),
        "covered": spectrum.coverage(ranks).tolist(),
    }


def growth(study: Study) -> list[Figures]:
    """Count the distinct words among the first so many, in the order of the text."""
    lexicon = study.lexicon

    def first_sightings(shard: int) -> tuple[Positions, Positions, int]:
        ids = lexicon.ids_in_shard(shard)
        ids = ids[lexicon.is_word[ids]]
        places = np.full(len(lexicon.words), _NEVER)
        np.minimum.at(places, ids, np.arange(len(ids)))
        seen = np.flatnonzero(places < _NEVER)
        return seen, places[seen], len(ids)

    firsts = np.full(lexicon.counts.shape, _NEVER)
    read = [0] * len(firsts)
    shards = study.workspace.stream(
        first_sightings, range(len(study.part_of_shard)), lexicon.bytes_to_scan
    )
    for part, (seen, places, length) in zip(study.part_of_shard, shards, strict=True):
        for row in (part, -1):
            firsts[row, seen] = np.minimum(firsts[row, seen], read[row] + places)
            read[row] += length

    def describe(row: int) -> Figures:
        # Denser at the start, where the curve bends.
        words = np.unique((np.linspace(0, 1, _GROWTH_POINTS) ** 2 * read[row]).astype(np.int64))
        distinct = np.searchsorted(np.sort(firsts[row]), words)
        return {"words": words.tolist(), "distinct": distinct.tolist()}

    return [{"growth": describe(view.row)} for view in study.views]
