"""The steps of fitting a ranker.

Its network learns how far to trust the n-grams and the line's scorer on text that is new to both.
"""

from typing import Any, NamedTuple

import numpy as np

from nextword.candidates.ranker.features import LineScorer
from nextword.candidates.ranker.network import Network
from nextword.candidates.ranker.vector_scorer import VectorScorer
from nextword.execution.workspace import Workspace
from nextword.model.model import ModelContents
from nextword.training.base.ranker import BaseRanker
from nextword.training.counted import Counted
from nextword.training.deep.learning import learn_deep_model
from nextword.training.options import Options
from nextword.training.ranker.aside import MIN_LINES, NoRankerError, SetAside, set_aside
from nextword.training.ranker.examples import Examples, make_examples
from nextword.training.ranker.network import Trial, fit_network, try_network
from nextword.training.ranker.plan import RankerPlan
from nextword.training.ranker.vectors import learn_vectors

_STAGE, _DEEP_STAGE = "Fitting the ranker", "Weighing the deep model"
_JOBS, _TRIAL_EVERY = MIN_LINES, 6
_MIN_RIGHT_EXAMPLES = 300
_STEPS, _DEEP_STEPS = 1500, 8000
"""The longer fit gains a tenth of a point, which is worth its seconds only beside a deep model."""
_PACE_FROM_A_START, _DEEP_PACE_FROM_A_START = 0.3, 0.15
"""A network that is already fitted takes fewer and shorter steps."""
_FITTING_BYTES, _JOB_BYTES = 150_000_000, 60_000_000
_NO_HELP = "it did not help on the lines set aside"


class Fitted(NamedTuple):
    contents: ModelContents
    trial: Trial


def fit_ranker(
    counted: Counted, options: Options, plan: RankerPlan
) -> tuple[ModelContents, RankerPlan]:
    """Return the ranker's part of a model, and the plan less whatever was left out.

    It uses up the counts.
    """
    workspace = counted.workspace
    try:
        aside = set_aside(counted, plan, options)
        needed = max(aside.model.file.size + _JOB_BYTES, _FITTING_BYTES)
        workspace.require(needed, _STAGE, ", or --no-ranker")
        base = options.joined_base.ranker if options.joined_base else None
        by_vectors = (
            _with_vectors(aside, plan, base, options.seed, workspace) if plan.rows else None
        )
        if plan.deep:
            scorer, deep = learn_deep_model(aside, plan.deep, base, options, workspace)
            network = base.network if base and base.lstm else None
            contents, trial = fit_for_scorer(aside, scorer, deep, network, options.seed, workspace)
            rival_hits = by_vectors.trial.ranked_hits if by_vectors else trial.plain_hits
            if by_vectors:
                contents.settings["deep"]["hits_without"] = rival_hits
            # A base's deep model has proved itself, on more lines than a small text can spare.
            if network or (trial.helps and trial.ranked_hits > rival_hits):
                return contents, plan
            plan = plan.without_deep(_NO_HELP)
    except NoRankerError as reason:
        return ModelContents(), plan.abandoned(str(reason))
    if by_vectors and by_vectors.trial.helps:
        return by_vectors.contents, plan
    return ModelContents(), plan.abandoned(_NO_HELP)


def _with_vectors(
    aside: SetAside, plan: RankerPlan, base: BaseRanker | None, seed: int, workspace: Workspace
) -> Fitted:
    frequent, count, members = aside.frequent_words(plan.rows), plan.rows, plan.members
    start = network = None
    if base and base.vectors:
        frequent, old_rows = base.with_rows_for(aside.common_words(), aside.model.vocabulary)
        start = (base.vectors[0] * base.vectors[1][:, :, None, None])[old_rows]
        count, members, network = len(start), start.shape[2], base.network
    rows = aside.row_of_word(frequent, count)
    is_target = np.bincount(rows[aside.inputs.allowed.offerable], minlength=count) > 0
    _, codes, scales = learn_vectors(aside.rest, rows, is_target, members, seed, workspace, start)
    if not plan.deep:
        aside.rest.clear()  # The network needs the memory.
    # Numba compiles anew for read-only arrays, which a model file's are. Compile only for those.
    codes.flags.writeable = scales.flags.writeable = False
    scorer = VectorScorer(aside.inputs, aside.model.vocabulary, frequent, codes, scales)
    return fit_for_scorer(aside, scorer, ModelContents({}, scorer.arrays), network, seed, workspace)


def fit_for_scorer(
    aside: SetAside,
    scorer: LineScorer,
    own: ModelContents,
    start: Network | None,
    seed: int,
    workspace: Workspace,
) -> Fitted:
    """Fit the network for a scorer, whose part of the model file is `own`, and try it."""
    is_deep = "deep" in own.settings
    stage = _DEEP_STAGE if is_deep else _STAGE
    steps = _DEEP_STEPS if is_deep and not start else _STEPS
    pace = (_DEEP_PACE_FROM_A_START if is_deep else _PACE_FROM_A_START) if start else 1

    def examples(job: int) -> Examples:
        thin = job % _TRIAL_EVERY > 0
        made = make_examples(aside.lines[job::_JOBS], aside.model, scorer, [seed, job], thin=thin)
        return made._replace(features=workspace.scratch.keep(made.features[:])[0])

    # A job reads the model at random, so all its pages count towards the job's memory.
    job_bytes = _JOB_BYTES + aside.model.file.size
    results = workspace.stream(examples, range(_JOBS), lambda _: job_bytes)
    parts = list(workspace.report(stage, results, 2 * _JOBS))  # Fitting is the other half.
    workspace.page_out()
    for_trial = parts[::_TRIAL_EVERY]
    del parts[::_TRIAL_EVERY]
    is_right = np.concatenate([part.is_right for part in parts])
    if min(is_right.sum(), (~is_right).sum()) >= _MIN_RIGHT_EXAMPLES:
        network = fit_network(parts, seed, start, steps, pace, workspace)
    elif start:
        network = start
    else:
        raise NoRankerError("the lines set aside gave too few examples")
    trial = try_network(network, for_trial)
    workspace.progress(stage, 1)
    facts: dict[str, Any] = {"hits_without": trial.plain_hits, "hits": trial.ranked_hits}
    facts["tried_on"] = sum(int(part.shortlists.max(initial=-1)) + 1 for part in for_trial)
    return Fitted(own | ModelContents({"ranker": facts}, network.arrays), trial)
