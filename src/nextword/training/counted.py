"""Counting. In: tokenized text and its vocabulary. Out: the counts that every method smooths."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from nextword.counting.counts import CountedLevel, count_ngrams
from nextword.counting.ingest import TokenizedText
from nextword.counting.vocabulary import CorpusVocabulary
from nextword.execution.workspace import Workspace
from nextword.model.tables import find_extensions
from nextword.text.strings import Ids, Positions
from nextword.training.smoothing.suffixes import link_suffixes


@dataclass
class Counted:
    text: TokenizedText
    vocabulary: CorpusVocabulary
    thresholds: tuple[int, ...]
    levels: list[CountedLevel]
    suffixes: list[Ids]
    """For each n-gram, the position of the n-gram without its first word."""
    case_exceptions: Ids
    workspace: Workspace
    """Holds the levels, in memory or on disk."""

    def by_slices(self, depth: int, positions: Positions) -> Iterator[Positions]:
        """Yield indices of `positions` in a level, in groups that lie close together in it.

        Negative positions are left out.
        """
        order = np.argsort(positions)
        ordered = positions[order]
        for part in self.workspace.slices(len(self.levels[depth].words)):
            first, stop = ordered.searchsorted([part.start, part.stop])
            yield order[first:stop]

    def find_extensions(self, depth: int, contexts: Positions, words: Positions) -> Positions:
        """Return where each word stands among the extensions of its context at `depth`, or -1."""
        found = np.full(len(words), -1)
        starts, last_words = self.levels[depth].starts, self.levels[depth + 1].words
        for own in self.by_slices(depth, contexts):
            found[own] = find_extensions(starts, last_words, contexts[own], words[own])
        return found


def count_text(
    text: TokenizedText,
    vocabulary: CorpusVocabulary,
    thresholds: tuple[int, ...],
    workspace: Workspace,
) -> Counted:
    """Count up to order `len(thresholds)`, and drop n-grams at or below their threshold."""
    counts = count_ngrams(text.shards, vocabulary, thresholds, workspace)
    workspace.progress("Smoothing", 0)
    suffixes = link_suffixes(counts.levels, workspace)
    workspace.progress("Smoothing", 0.5)
    levels, exceptions = counts.levels, counts.case_exceptions
    return Counted(text, vocabulary, thresholds, levels, suffixes, exceptions, workspace)
