"""The stages from text to a model file, called in turn."""

import tempfile
import time
import warnings
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from nextword.corpus import Cleaning
from nextword.counting.ingest import TokenizedText, ingest
from nextword.counting.inputs import open_text_and_counts, refuse_whole_corpus_cleaning
from nextword.evaluation.report import Figures
from nextword.execution.resources import Resources
from nextword.execution.workspace import Workspace
from nextword.file_kinds import Kind
from nextword.model.model import Model, ModelContents
from nextword.options.arguments import LibraryTrainArguments, TrainArguments
from nextword.options.declaring import takes
from nextword.outputs import Output
from nextword.prediction.predictor import Predictor
from nextword.training.base.building import build_on_base
from nextword.training.base.model import open_base
from nextword.training.counted import count_text
from nextword.training.estimation import estimate
from nextword.training.holdout import sample_holdout, score_holdout
from nextword.training.input_weights import weigh_inputs
from nextword.training.options import Options
from nextword.training.queries import build_query_model
from nextword.training.ranker.fitting import fit_ranker
from nextword.training.ranker.plan import RankerPlan
from nextword.training.vocabulary import choose_vocabulary


@dataclass
class Outcome:
    model: Model
    seconds: float
    repairs: Counter[str]
    holdout: Figures | None
    notes: list[str]
    doubts: list[str]
    """The notes on numbers that may be counts, but were not used."""


@takes(LibraryTrainArguments)
def train(arguments: LibraryTrainArguments) -> Predictor:
    """Train on text (a document a line) and count files, and open the model.

    It is written to `output`, or later by the predictor's `save`. The options are those of
    `nextword train`. With a `holdout`, the predictor's `holdout` has the figures for those lines.

    >>> mine = nextword.train(iter(["good morning", "see you soon"]), order=3)
    >>> mine.predict("see you")[0].word
    'soon'
    """
    outcome = _train_unsaved(arguments) if arguments.output is None else run_training(arguments)
    for doubt in outcome.doubts:
        warnings.warn(doubt, stacklevel=3)
    predictor = Predictor(outcome.model)
    predictor.holdout = outcome.holdout
    return predictor


def _train_unsaved(arguments: TrainArguments) -> Outcome:
    with tempfile.TemporaryDirectory(prefix="nextword-") as folder:
        outcome = run_training(replace(arguments, output=Path(folder, "model.nextword")))
    outcome.model.file.name = "The new model"
    return outcome


def run_training(arguments: TrainArguments) -> Outcome:
    """Read the inputs, build the model, write it, and score it on any lines held out."""
    began, path = time.perf_counter(), arguments.output
    options, resources = Options.of(arguments), Resources.of(arguments)
    if resources.cluster:
        refuse_whole_corpus_cleaning(Cleaning.of(arguments), "--cluster")
    corpus, count_files = open_text_and_counts(arguments, Output(path, Kind.MODEL), options.holdout)
    weigh_inputs(corpus, arguments.input_weight or ())
    if options.base:  # Before the text is read, which may take long.
        Output(path, Kind.MODEL).check([open_base(options.base, corpus.language).file.name])
    with resources.open_workspace(path) as workspace:
        text = ingest(
            corpus, workspace, count_files, options.holdout, options.seed, queries=options.queries
        )
        contents = build_model(text, options, workspace)
        workspace.progress("Writing", 0)
        model = contents.write(path, workspace)
        held_out = sample_holdout(text.held_out, workspace)
    workspace.progress("Writing", 1)
    seconds = time.perf_counter() - began
    figures = score_holdout(model, *held_out)
    return Outcome(model, seconds, text.repairs, figures, text.notes(), corpus.doubts())


def build_model(
    text: TokenizedText, options: Options, workspace: Workspace, ranker: RankerPlan | None = None
) -> ModelContents:
    """Call the stages in order. One that follows the n-grams adds its bytes to those reserved."""
    if options.queries:
        return build_query_model(text, options, workspace)
    if options.base:
        return build_on_base(options.base, text, options, workspace)
    ranker = ranker or RankerPlan.choose(text.written_words, options)
    options = replace(options, reserved_bytes=ranker.bytes)

    vocabulary = choose_vocabulary(text, options, workspace)
    counted = count_text(text, vocabulary, options.thresholds(text.words), workspace)
    model = estimate(counted, options)
    # The ranker comes last, since what it imports would take memory from counting.
    if ranker.rows or ranker.deep:
        fitted, ranker = fit_ranker(counted, options, ranker)
        if options.max_bytes and ranker.bytes != options.reserved_bytes:
            return build_model(text, options, workspace, ranker)  # The n-grams get what is left.
        model |= fitted
    return model | ModelContents(ranker.notes)
