"""A corpus, read and counted: what the sections of the report draw on."""

from dataclasses import dataclass

from nextword.corpus import Corpus
from nextword.counting.ingest import describe_sources
from nextword.errors import NextwordError
from nextword.execution.workspace import Workspace
from nextword.exploration.frequencies import Spectrum, top
from nextword.exploration.lexicon import CorpusLexicon
from nextword.exploration.ngrams import Ngrams, gather_ngrams
from nextword.exploration.options import ReportOptions
from nextword.exploration.parts import Part, divide
from nextword.exploration.survey import Lines, survey

_PRONOUNS = {"en": ["he", "she"], "de": ["er", "sie"], "fi": ["hän", "se"], "ru": ["он", "она"]}


@dataclass(frozen=True)
class View:
    """One part of the corpus, or all of them together."""

    row: int
    """In the tables of counts."""
    parts: range
    lines: Lines


@dataclass(frozen=True)
class Study:
    corpus: Corpus
    parts: list[Part]
    views: list[View]
    """One for each part, then one for all unless there is only one part."""
    part_of_shard: list[int]
    lexicon: CorpusLexicon
    ngrams: Ngrams
    branch_words: list[str]
    seed: int
    workspace: Workspace

    def spectrum(self, view: View, order: int = 1) -> Spectrum:
        return Spectrum(self.ngrams.levels[order].spectra[view.row])


def study_corpus(
    corpus: Corpus,
    options: ReportOptions,
    stop_words: frozenset[str],
    seed: int,
    workspace: Workspace,
) -> Study:
    parts = divide(corpus.sources)
    text = survey(corpus, parts, seed, workspace)
    masks = not options.show_profanity
    lexicon = (
        CorpusLexicon(text, corpus.language, stop_words, workspace, mask_profanity=masks)
        if text.shards
        else None
    )
    if lexicon is None or not lexicon.is_word.any():
        raise NextwordError(f"Nothing to explore: {describe_sources(corpus)} has no words.")

    branch_words = options.branch_words() or _usual_branch_words(lexicon)
    roots = [lexicon.ids[word] for word in branch_words if word in lexicon.ids]
    ngrams = gather_ngrams(text, lexicon, roots, options.table_rows, workspace)

    views = [View(row, range(row, row + 1), lines) for row, lines in enumerate(text.lines)]
    if len(parts) > 1:
        views.append(View(len(parts), range(len(parts)), Lines()))
        for lines in text.lines:
            views[-1].lines.add(lines)
    return Study(
        corpus, parts, views, text.part_of_shard, lexicon, ngrams, branch_words, seed, workspace
    )


def _usual_branch_words(lexicon: CorpusLexicon) -> list[str]:
    pronouns = [word for word in _PRONOUNS.get(lexicon.language, []) if word in lexicon.ids]
    return pronouns or [lexicon.words[word] for word in top(lexicon.counts[-1], 2)]
