"""The stages from text to a model file, called in turn."""

import time
from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from nextword.corpus import Cleaning, Corpus, Inputs, Reading
from nextword.counting.counts import count_ngrams
from nextword.counting.shards import Shard
from nextword.counting.vocabulary import CorpusVocabulary, merge_forms, number_words
from nextword.errors import NextwordError
from nextword.evaluation.report import Figures, score_lines
from nextword.execution.resources import Resources
from nextword.execution.storage import Stored
from nextword.execution.workspace import Workspace
from nextword.file_kinds import Kind
from nextword.files import PathLike
from nextword.model.cleaning import pack_cleaner
from nextword.model.model import Model, ModelContents
from nextword.model.packing import pack_trie
from nextword.model.vocabulary import pack_vocabulary
from nextword.outputs import Output
from nextword.prediction.predictor import Predictor
from nextword.progress import Progress, silent
from nextword.text.tokenizer import MARKERS
from nextword.training.counted import Counted
from nextword.training.ingest import Ingested, describe_sources
from nextword.training.options import Options, split_options
from nextword.training.ranker.fitting import RankerSize, fit_ranker
from nextword.training.saved_counts import open_material, refuse_whole_corpus_cleaning
from nextword.training.sizing import Budget, fit_to_size, limit_vocabulary
from nextword.training.smoothing.methods import METHODS
from nextword.training.smoothing.suffixes import link_suffixes

MAX_SCORED_HOLDOUT_BYTES = 300_000


@dataclass
class Outcome:
    model: Model
    seconds: float
    repairs: Counter[str]
    holdout: Figures | None
    notes: list[str]


def train(
    inputs: Inputs, output: PathLike, *, progress: Progress = silent, **options: Any
) -> Predictor:
    """Train on text (a document a line) and count files, write the model to `output`, open it.

    The options are the fields of `Options`, `Reading`, `Cleaning` and `Resources`, named as on the
    command line. With a `holdout`, the predictor's `holdout` has the figures for those lines.
    """
    kinds = (Reading, Cleaning, Options, Resources)
    reading, cleaning, chosen, resources = split_options("train", options, *kinds)
    outcome = run_training(inputs, output, reading, chosen, progress, cleaning, resources)
    predictor = Predictor(outcome.model)
    predictor.holdout = outcome.holdout
    return predictor


def run_training(
    inputs: Inputs,
    output: PathLike,
    reading: Reading,
    options: Options,
    progress: Progress,
    cleaning: Cleaning,
    resources: Resources,
) -> Outcome:
    began = time.perf_counter()
    if resources.cluster:
        refuse_whole_corpus_cleaning(cleaning, "--cluster")
    material = open_material(inputs, reading, cleaning, options, Output(output, Kind.MODEL))
    corpus = material.corpus
    with resources.open_workspace(options.threads, progress, output) as workspace:
        text = material.ingest(options, workspace)
        draft = build_ranked_draft(corpus, text, options, workspace)
        progress("Writing", 0)
        model = draft.write(output, workspace)
        held_out = _sample_holdout(text.held_out, workspace)
    progress("Writing", 1)
    seconds = time.perf_counter() - began
    return Outcome(model, seconds, text.repairs, _score_holdout(model, *held_out), corpus.notes())


def build_ranked_draft(
    corpus: Corpus, text: Ingested, options: Options, workspace: Workspace
) -> ModelContents:
    """Return the model that `options` ask for: with a ranker, if it is wanted and helps."""
    if not options.ranker:
        return build_draft(corpus, text, options, workspace)
    outcome = RankerSize.choose(text.words, options.max_bytes)
    if isinstance(outcome, RankerSize):
        reserved, thresholds = outcome.bytes, options.thresholds(text.words)

        def build(
            shards: list[Shard], vocabulary: CorpusVocabulary, runner: Workspace
        ) -> ModelContents:
            counted = count_shards(shards, vocabulary, thresholds, runner)
            return compile_draft(corpus, counted, options, runner, reserved)

        vocabulary = choose_vocabulary(corpus, text, options, workspace, reserved)
        # This comes first: what fitting imports would take memory from counting.
        draft = build(text.shards, vocabulary, workspace)
        ranker = fit_ranker(text.shards, vocabulary, build, outcome, options.seed, workspace)
        if isinstance(ranker, ModelContents):
            return ModelContents(draft.settings | ranker.settings, draft.arrays | ranker.arrays)
        if not options.max_bytes:
            return ModelContents(draft.settings | {"ranker_left_out": ranker}, draft.arrays)
        outcome = ranker
    reason = {"ranker_left_out": outcome}
    draft = build_draft(corpus, text, options, workspace, reserved=2 * len(str(reason)))
    return ModelContents(draft.settings | reason, draft.arrays)


def build_draft(
    corpus: Corpus, text: Ingested, options: Options, workspace: Workspace, reserved: int = 0
) -> ModelContents:
    """Under a maximum size, `reserved` bytes are left for what will be added to the draft."""
    counted = count_corpus(corpus, text, options, workspace, reserved)
    return compile_draft(corpus, counted, options, workspace, reserved)


def count_corpus(
    corpus: Corpus, text: Ingested, options: Options, workspace: Workspace, reserved: int = 0
) -> Counted:
    vocabulary = choose_vocabulary(corpus, text, options, workspace, reserved)
    return count_shards(text.shards, vocabulary, options.thresholds(text.words), workspace)


def choose_vocabulary(
    corpus: Corpus, text: Ingested, options: Options, workspace: Workspace, reserved: int
) -> CorpusVocabulary:
    limits, merged = options.vocabulary_limits(text.words), merge_forms(text.shards, workspace)
    vocabulary = number_words(merged, limits, workspace)
    if options.max_bytes:
        reserved += sum(array.nbytes for array in pack_cleaner(corpus.cleaner)[1].values())
        budget = Budget(options.max_bytes, reserved)
        size = limit_vocabulary(vocabulary, text.words, budget, options.order, options.bits)
        del vocabulary
        vocabulary = number_words(merged, replace(limits, size=size), workspace)
    if vocabulary.words.size == len(MARKERS):
        raise NextwordError(
            f"No word of {describe_sources(corpus)} is frequent enough to keep. "
            "Lower the minimum count, or the first count of the pruning."
        )
    return vocabulary


def count_shards(
    shards: list[Shard],
    vocabulary: CorpusVocabulary,
    thresholds: tuple[int, ...],
    workspace: Workspace,
) -> Counted:
    counts = count_ngrams(shards, vocabulary, thresholds, workspace)
    workspace.progress("Smoothing", 0)
    suffixes = link_suffixes(counts.levels, workspace)
    workspace.progress("Smoothing", 0.5)
    levels, exceptions = counts.levels, counts.case_exceptions
    return Counted(shards, vocabulary, thresholds, levels, suffixes, exceptions, workspace)


def compile_draft(
    corpus: Corpus, counted: Counted, options: Options, workspace: Workspace, reserved: int = 0
) -> ModelContents:
    """Smooth and pack counts, which are left as they are."""
    method, vocabulary = METHODS[options.method], counted.vocabulary
    smooth = method.prepare(counted, options.method_parameter)
    settings, corrections = pack_cleaner(corpus.cleaner)
    settings |= {
        "language": corpus.language,
        "method": options.method,
        "normalised": method.normalised,
        "prune": counted.thresholds,
        "bits": options.bits,
        "trained_on": {
            "lines": sum(shard.lines for shard in counted.shards),
            "words": sum(shard.words for shard in counted.shards),
        },
    }
    if method.parameter and options.method_parameter is not None:
        settings["parameter"] = {method.parameter.name: float(options.method_parameter)}

    def build(kept: Counted) -> ModelContents:
        tables = smooth(kept.levels, kept.suffixes, workspace)
        workspace.progress("Smoothing", 1)
        levels, arrays = pack_trie(tables, options.bits, workspace)
        del tables
        workspace.make_room()
        words = pack_vocabulary(vocabulary.words, vocabulary.spellings, kept.case_exceptions)
        return ModelContents(settings | {"levels": levels}, arrays | words | corrections)

    if not options.max_bytes:
        return build(counted)
    settings["max_size"] = options.max_bytes
    return fit_to_size(counted, build, Budget(options.max_bytes, reserved), workspace)


def _sample_holdout(blocks: list[Stored], workspace: Workspace) -> tuple[list[str], int]:
    """Return as many of the held-out lines as are scored, and the number of all."""
    job = partial(_every_line, sum(map(len, blocks)) // MAX_SCORED_HOLDOUT_BYTES + 1)
    parts = list(workspace.distribute(job, blocks, lambda block: 8 * len(block)))
    return [line for lines, _ in parts for line in lines], sum(count for _, count in parts)


def _every_line(stride: int, block: Stored) -> tuple[list[str], int]:
    lines = [line for line in block[:].tobytes().decode().split("\n") if line]
    return lines[::stride], len(lines)


def _score_holdout(model: Model, sample: list[str], lines: int) -> Figures | None:
    if not any(character.isalnum() for line in sample for character in line):
        return None
    figures = score_lines(Predictor(model), "held out", [sample]).figures()
    return figures | {"held_out_lines": lines}
