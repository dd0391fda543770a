"""Opening the base, and giving its words and the text's one set of ids."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from nextword.counting.ingest import TokenizedText
from nextword.counting.shards import Shard
from nextword.counting.spread import WITH_CASE
from nextword.counting.vocabulary import CorpusVocabulary, Renumbering
from nextword.errors import NextwordError
from nextword.execution.workspace import Workspace
from nextword.files import PathLike
from nextword.model.model import Model
from nextword.model.tables import Table
from nextword.prediction.predictor import STARTER_MODEL
from nextword.text.strings import Ids, Strings
from nextword.text.tokenizer import MARKERS
from nextword.training.base.gates import Array, usual_weights
from nextword.training.base.mixture import Overlay
from nextword.training.base.ranker import BaseRanker
from nextword.training.base.tree import Interpolated

STARTER = "starter"

_BYTES_AN_NGRAM = 190
_WORDS_A_REMINDING_LINE, _MAX_REMINDING_LINES = 20, 30_000
_TIMES_AS_COMMON = 3
"""The text's spelling of a word wins if it uses the word so much more than the base would."""


def open_base(base: PathLike, language: str) -> Model:
    """Open the base for a text in `language`. A file named `starter` is given as `./starter`."""
    if not isinstance(base, str | os.PathLike):
        raise NextwordError(f"The base is a model's path, or {STARTER!r}, not {base!r}.")
    model = Model.open(STARTER_MODEL if base == STARTER else base)
    if language and model.language and language != model.language:
        raise NextwordError(
            f"The text is in {language}, but the base {base} is in {model.language}. Choose a base "
            f"in {language}, or give --lang {model.language} to use this one all the same."
        )
    return model


@dataclass(frozen=True, eq=False)
class Base:
    model: Model
    new_ids: Ids
    """The id that each of its words has beside the text's."""
    ngrams: Interpolated
    ranker: BaseRanker | None
    weights: Array = field(default_factory=usual_weights)
    fitted_on: int = 0
    """How many held-out tokens the weights were fitted on."""

    def mix(self, own: Sequence[Table]) -> list[Table]:
        return Overlay(own, self.ngrams).tables(self.weights)

    @property
    def settings(self) -> dict[str, Any]:
        """Only the file's name is stored: its path may be private."""
        path = Path(self.model.file.name)
        name = STARTER if path == STARTER_MODEL else path.name
        return {
            "base": {"name": name, "fitted_on": self.fitted_on},
            "normalised": True,
            "splits_at_dots": self.model.vocabulary.splits_at_dots,
        }

    @property
    def knows_sentences(self) -> bool:
        """A word list does not: it has more words than longer n-grams."""
        words, *longer = self.model.trie.levels["count"].tolist()
        return bool(sum(longer) > words)

    def reminder(
        self, vocabulary: CorpusVocabulary, words: int, seed: int, workspace: Workspace
    ) -> tuple[Shard, Renumbering]:
        """Return lines drawn from the base, for its ranker to train on beside a text of `words`.

        They keep it from forgetting, and teach it which of the two a line is like.
        """
        lines = min(_MAX_REMINDING_LINES, words // _WORDS_A_REMINDING_LINE)
        tokens, ids = (
            self.ngrams.sample(lines, 25, seed),
            np.arange(vocabulary.words.size, dtype=np.uint32),
        )
        forms, kept, same_ids = workspace.store.keep(vocabulary.words.text, tokens, ids)
        return Shard(forms, kept, same_ids, len(tokens), lines), Renumbering(same_ids, same_ids)

    def with_case_exceptions(self, own: Ids) -> Ids:
        """Return the text's rows of previous word, word and shape, and the base's others."""
        pairs, shapes = self.model.vocabulary.exceptions
        ids = np.column_stack(np.divmod(pairs, np.uint64(1 << 32))).clip(max=len(self.new_ids) - 1)
        rows = np.concatenate((own, np.column_stack((self.new_ids[ids], shapes))))
        return rows[np.unique(rows[:, :2], axis=0, return_index=True)[1]]


def join_base(
    model: Model, text: TokenizedText, own: CorpusVocabulary, order: int, workspace: Workspace
) -> tuple[Base, CorpusVocabulary]:
    """Return the base, and a vocabulary of the words of both. Its counts are the text's alone."""
    workspace.require(_BYTES_AN_NGRAM * int(model.trie.levels["count"].sum()), "This base")
    known = model.vocabulary.tokens
    words, ids = Strings.from_lines(np.concatenate((own.words.text, known.text))).distinct()
    others = np.arange(len(MARKERS), words.size)
    ordered = np.append(np.arange(len(MARKERS)), others[words.take(others).alphabetical_order()])
    own_ids, base_ids = np.split(np.argsort(ordered).astype(np.uint32)[ids], [own.words.size])
    ngrams = Interpolated.of(model.tables()[:order], base_ids, words.size)

    counts, spellings = np.zeros(words.size, np.int64), np.empty(words.size, object)
    counts[own_ids], spellings[own_ids] = own.counts, own.spellings.tolist()
    with_case = np.zeros(words.size)
    for shard, renumbering in zip(text.shards, own.renumberings, strict=True):
        np.add.at(with_case, own_ids[renumbering.words[:]], shard.uses[:][:, WITH_CASE])
    keeps_own = with_case > 1 + _TIMES_AS_COMMON * text.words * ngrams.unigrams
    for word in np.flatnonzero(~keeps_own[base_ids]).tolist():
        spellings[base_ids[word]] = model.vocabulary.spelling(word)

    abbreviations = base_ids[model.vocabulary.ids(Strings.of(model.vocabulary.abbreviations))]
    vocabulary = CorpusVocabulary(
        words=words.take(ordered),
        spellings=Strings.of(spellings),
        counts=counts,
        renumberings=[
            replace(one, words=workspace.store.keep(own_ids[one.words[:]])[0])
            for one in own.renumberings
        ],
        is_secret=np.zeros(words.size, np.bool_),
        abbreviations=np.union1d(own_ids[own.abbreviations], abbreviations),
    )
    return Base(model, base_ids, ngrams, BaseRanker.open(model, base_ids)), vocabulary
