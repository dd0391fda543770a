"""The steps of fitting a ranker, and its size."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from nextword.candidates.filtering import WordFilter
from nextword.candidates.ranker.source import feature_inputs, pack_ranker
from nextword.candidates.ranker.vectors import TABLES, WIDTH, assign_rows
from nextword.counting.shards import Shard
from nextword.counting.vocabulary import CorpusVocabulary
from nextword.evaluation.perplexity import token_ids
from nextword.execution.workspace import Workspace
from nextword.model.mass import AllowedWords
from nextword.model.model import Model, ModelContents
from nextword.text.strings import Ids
from nextword.text.tokenizer import MARKERS
from nextword.training.ranker.examples import Examples, make_examples
from nextword.training.ranker.lines import divide
from nextword.training.ranker.network import fit_network, try_network
from nextword.training.ranker.vectors import learn_vectors

MIN_WORDS = 20_000
_COUNTING, _STAGE = "Counting for the ranker", "Fitting the ranker"
_ASIDE_WORDS, _MAX_ASIDE_SHARE = 70_000, 0.15
_JOBS, _TRIAL_EVERY = 24, 6
_MIN_RIGHT_EXAMPLES = 300
_MAX_ROWS, _MIN_ROWS, _WORDS_A_ROW = 10_000, 256, 300
_SHARE_OF_FILE, _ROWS_FOR_TWO_MEMBERS = 0.13, 3000
_OTHER_BYTES = 8000
_FITTING_BYTES, _JOB_BYTES = 150_000_000, 60_000_000


@dataclass(frozen=True)
class RankerSize:
    rows: int
    members: int

    @staticmethod
    def choose(words: int, max_bytes: int | None) -> "RankerSize | str":
        """Return the size that suits a corpus and a file, or the reason why none does."""
        if words < MIN_WORDS:
            return f"the text has under {MIN_WORDS:,} words"
        rows = min(_MAX_ROWS, max(_MIN_ROWS, words // _WORDS_A_ROW))
        if max_bytes is None:
            return RankerSize(rows, 2)
        room = int(max_bytes * _SHARE_OF_FILE)
        members = 2 if room >= RankerSize(min(rows, _ROWS_FOR_TWO_MEMBERS), 2).bytes else 1
        rows = min(rows, (room - _OTHER_BYTES) // _row_bytes(members))
        return RankerSize(rows, members) if rows >= _MIN_ROWS else "the file has no room for it"

    @property
    def bytes(self) -> int:
        """The most that it adds to a file."""
        return self.rows * _row_bytes(self.members) + _OTHER_BYTES


def _row_bytes(members: int) -> int:
    return TABLES * (members * WIDTH + 4) + 5


def fit_ranker(
    shards: list[Shard],
    vocabulary: CorpusVocabulary,
    build: Callable[[list[Shard], CorpusVocabulary, Workspace], ModelContents],
    size: RankerSize,
    seed: int,
    workspace: Workspace,
) -> ModelContents | str:
    """Return a ranker, or the reason why there is none.

    `build` makes n-grams as the final model will have them, but from the shards given. They and the
    vectors see none of the lines on which the network learns how far to trust them.
    """
    words = sum(shard.words for shard in shards if not shard.saved)
    if words < MIN_WORDS:
        return f"the count files have lines with under {MIN_WORDS:,} words"
    share = min(_MAX_ASIDE_SHARE, _ASIDE_WORDS / words)
    pairs = list(zip(shards, vocabulary.renumberings, strict=True))
    job = partial(divide, share=share, seed=seed, store=workspace.store)
    divisions = list(workspace.distribute(job, pairs, lambda pair: pair[0].bytes_to_scan))
    lines = list(dict.fromkeys(line for division in divisions for line in division.set_aside))
    rest = [(d.shard, pair[1]) for d, pair in zip(divisions, pairs, strict=True) if d.shard.lines]
    if not rest or len(lines) < _JOBS:
        return "the text has too few distinct lines to set some aside"
    for_rest = replace(vocabulary, renumberings=[renumbering for _, renumbering in rest])
    workspace.progress(_COUNTING, 0)
    draft = build([shard for shard, _ in rest], for_rest, workspace.without_progress())
    model = draft.open(workspace)
    del draft
    workspace.require(max(model.file.size + _JOB_BYTES, _FITTING_BYTES), _STAGE, ", or --no-ranker")
    workspace.progress(_COUNTING, 1)

    # A word of the lines set aside alone must count as unknown, as it would in new text.
    offerable = WordFilter(model.language).offerable(model.vocabulary)
    offerable &= vocabulary.counts > _counts_in(model, lines)
    frequent = _frequent_words(vocabulary, size.rows)
    rows = assign_rows(model.vocabulary.words, model.vocabulary.shapes, frequent, size.rows)
    is_target = np.bincount(rows[offerable], minlength=size.rows) > 0
    vectors = learn_vectors(rest, rows, is_target, size.members, seed, workspace)
    del divisions, rest
    for stored in vectors[1:]:  # As from a file, so that typing reuses the kernels compiled here.
        stored.flags.writeable = False
    inputs = feature_inputs(model, AllowedWords.of(model.trie, offerable), frequent, *vectors[1:])

    def examples(job: int) -> Examples:
        workspace.progress(_STAGE, job / _JOBS / 2)
        thin = job % _TRIAL_EVERY > 0
        made = make_examples(lines[job::_JOBS], model, inputs, [seed, job], thin=thin)
        return made._replace(features=workspace.scratch.keep(made.features[:])[0])

    # Each job looks all over the model.
    parts = list(workspace.stream(examples, range(_JOBS), lambda _: _JOB_BYTES + model.file.size))
    workspace.make_room()
    for_trial = parts[::_TRIAL_EVERY]
    del parts[::_TRIAL_EVERY]
    is_right = np.concatenate([part.is_right for part in parts])
    if min(is_right.sum(), (~is_right).sum()) < _MIN_RIGHT_EXAMPLES:
        return "the lines set aside gave too few examples"
    network = fit_network(parts, seed)
    trial = try_network(network, for_trial)
    workspace.progress(_STAGE, 1)
    if not trial.helps:
        return "it did not help on the lines set aside"
    facts: dict[str, Any] = {"hits_without": trial.plain_hits, "hits": trial.ranked_hits}
    facts["tried_on"] = sum(int(part.moments.max(initial=-1)) + 1 for part in for_trial)
    return ModelContents({"ranker": facts}, pack_ranker(frequent, vectors, network))


def _counts_in(model: Model, lines: list[str]) -> np.ndarray:
    tokens = token_ids(model, "".join(f"{line}\n" for line in lines).encode())
    return np.bincount(tokens, minlength=len(model.vocabulary))


def _frequent_words(vocabulary: CorpusVocabulary, rows: int) -> Ids:
    """Return the words with rows of their own, markers first. An eighth of the rows are shared."""
    counts = vocabulary.counts.copy()
    counts[: len(MARKERS)] = counts.max() + 1
    return np.argsort(-counts, kind="stable")[: rows - min(rows // 8, 512)].astype(np.uint32)
