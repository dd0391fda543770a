"""The steps of fitting a ranker, and its size."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from nextword.candidates.filtering import WordFilter
from nextword.candidates.ranker.source import feature_inputs, pack_ranker
from nextword.candidates.ranker.vectors import TABLES, WIDTH, assign_rows
from nextword.counting.ingest import TokenizedText
from nextword.counting.vocabulary import CorpusVocabulary
from nextword.evaluation.perplexity import token_ids
from nextword.execution.workspace import Workspace
from nextword.model.mass import AllowedWords
from nextword.model.model import Model, ModelContents
from nextword.text.strings import Ids
from nextword.text.tokenizer import MARKERS
from nextword.training.counted import count_text
from nextword.training.estimation import estimate
from nextword.training.options import Options
from nextword.training.ranker.examples import Examples, make_examples
from nextword.training.ranker.lines import set_lines_aside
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


class NoRankerError(Exception):
    """The model is better off without a ranker. The message says why."""


@dataclass(frozen=True)
class RankerPlan:
    """The size of the ranker to fit. Without rows there is none, and `left_out` may say why."""

    rows: int = 0
    """Of each table of word vectors."""
    members: int = 0
    """The sets of vectors that are learned independently."""
    left_out: str = ""

    @staticmethod
    def choose(words: int, options: Options) -> "RankerPlan":
        if not options.ranker:
            return RankerPlan()
        if words < MIN_WORDS:
            return RankerPlan(left_out=f"the text has under {MIN_WORDS:,} words")
        rows = min(_MAX_ROWS, max(_MIN_ROWS, words // _WORDS_A_ROW))
        if options.max_bytes is None:
            return RankerPlan(rows, 2)
        limit = int(options.max_bytes * _SHARE_OF_FILE)
        members = 2 if limit >= RankerPlan(min(rows, _ROWS_FOR_TWO_MEMBERS), 2).bytes else 1
        rows = min(rows, (limit - _OTHER_BYTES) // _row_bytes(members))
        if rows < _MIN_ROWS:
            return RankerPlan(left_out="the file has no room for it")
        return RankerPlan(rows, members)

    @property
    def note(self) -> dict[str, str]:
        return {"ranker_left_out": self.left_out} if self.left_out else {}

    @property
    def bytes(self) -> int:
        """The most that the ranker, or the note in its place, adds to a file."""
        if self.rows:
            return self.rows * _row_bytes(self.members) + _OTHER_BYTES
        return 2 * len(str(self.note)) if self.note else 0


def _row_bytes(members: int) -> int:
    return TABLES * (members * WIDTH + 4) + 5


def fit_ranker(
    text: TokenizedText,
    vocabulary: CorpusVocabulary,
    options: Options,
    plan: RankerPlan,
    workspace: Workspace,
) -> ModelContents:
    """Return the ranker's part of a model, or raise `NoRankerError`.

    The network learns how far to trust the n-grams and the vectors on text that is new to them.
    So it gets lines set aside, and the n-grams are built a second time without those lines.
    """
    seed, words = options.seed, sum(shard.words for shard in text.shards if not shard.saved)
    if words < MIN_WORDS:
        raise NoRankerError(f"the count files have lines with under {MIN_WORDS:,} words")
    share = min(_MAX_ASIDE_SHARE, _ASIDE_WORDS / words)
    pairs = list(zip(text.shards, vocabulary.renumberings, strict=True))
    job = partial(set_lines_aside, share=share, seed=seed, store=workspace.store)
    divided = list(workspace.distribute(job, pairs, lambda pair: pair[0].bytes_to_scan))
    lines = list(dict.fromkeys(line for _, aside in divided for line in aside))
    rest = [(own, pair[1]) for (own, _), pair in zip(divided, pairs, strict=True) if own.lines]
    if not rest or len(lines) < _JOBS:
        raise NoRankerError("the text has too few distinct lines to set some aside")

    workspace.progress(_COUNTING, 0)
    thresholds = options.thresholds(text.words)
    text = replace(text, shards=[shard for shard, _ in rest])
    vocabulary = replace(vocabulary, renumberings=[renumbering for _, renumbering in rest])
    quiet = workspace.without_progress()
    model = estimate(count_text(text, vocabulary, thresholds, quiet), options).open(workspace)
    workspace.require(max(model.file.size + _JOB_BYTES, _FITTING_BYTES), _STAGE, ", or --no-ranker")
    workspace.progress(_COUNTING, 1)

    # A word that occurs only in the lines set aside must be unknown, as it would be in new text.
    offerable = WordFilter(model.language).offerable(model.vocabulary)
    offerable &= vocabulary.counts > _counts_in(model, lines)
    frequent = _frequent_words(vocabulary, plan.rows)
    rows = assign_rows(model.vocabulary.words, model.vocabulary.shapes, frequent, plan.rows)
    is_target = np.bincount(rows[offerable], minlength=plan.rows) > 0
    vectors = learn_vectors(rest, rows, is_target, plan.members, seed, workspace)
    del divided, rest, text
    # Numba compiles anew for read-only arrays, which a model file's are. Compile only for those.
    for stored in vectors[1:]:
        stored.flags.writeable = False
    inputs = feature_inputs(model, AllowedWords.of(model.trie, offerable), frequent, *vectors[1:])

    def examples(job: int) -> Examples:
        workspace.progress(_STAGE, job / _JOBS / 2)
        thin = job % _TRIAL_EVERY > 0
        made = make_examples(lines[job::_JOBS], model, inputs, [seed, job], thin=thin)
        return made._replace(features=workspace.scratch.keep(made.features[:])[0])

    # A job reads the model at random, so all its pages count towards the job's memory.
    parts = list(workspace.stream(examples, range(_JOBS), lambda _: _JOB_BYTES + model.file.size))
    workspace.page_out()
    for_trial = parts[::_TRIAL_EVERY]
    del parts[::_TRIAL_EVERY]
    is_right = np.concatenate([part.is_right for part in parts])
    if min(is_right.sum(), (~is_right).sum()) < _MIN_RIGHT_EXAMPLES:
        raise NoRankerError("the lines set aside gave too few examples")
    network = fit_network(parts, seed)
    trial = try_network(network, for_trial)
    workspace.progress(_STAGE, 1)
    if not trial.helps:
        raise NoRankerError("it did not help on the lines set aside")
    facts: dict[str, Any] = {"hits_without": trial.plain_hits, "hits": trial.ranked_hits}
    facts["tried_on"] = sum(int(part.shortlists.max(initial=-1)) + 1 for part in for_trial)
    return ModelContents({"ranker": facts}, pack_ranker(frequent, vectors, network))


def _counts_in(model: Model, lines: list[str]) -> np.ndarray:
    tokens = token_ids(model, "".join(f"{line}\n" for line in lines).encode())
    return np.bincount(tokens, minlength=len(model.vocabulary))


def _frequent_words(vocabulary: CorpusVocabulary, rows: int) -> Ids:
    """Return the words with vectors of their own. Up to an eighth of the rows serve the rest."""
    counts = vocabulary.counts.copy()
    counts[: len(MARKERS)] = counts.max() + 1
    return np.argsort(-counts, kind="stable")[: rows - min(rows // 8, 512)].astype(np.uint32)
