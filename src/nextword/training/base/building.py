"""The stages from text and a base to one model."""

from dataclasses import replace
from functools import partial

from nextword.counting.ingest import TokenizedText
from nextword.errors import NextwordError
from nextword.execution.workspace import Workspace
from nextword.files import PathLike
from nextword.model.model import ModelContents
from nextword.training.base.fitting import fit_base
from nextword.training.counted import count_text
from nextword.training.estimation import estimate
from nextword.training.options import Options
from nextword.training.ranker.fitting import fit_ranker
from nextword.training.ranker.plan import RankerPlan
from nextword.training.vocabulary import choose_vocabulary


def build_on_base(
    name: PathLike, text: TokenizedText, options: Options, workspace: Workspace
) -> ModelContents:
    """The ranker comes before the n-grams, which under a maximum size get the bytes it leaves."""
    limit, options = options.max_size, replace(options, max_size=None)
    own = choose_vocabulary(text, options, workspace)
    text, vocabulary, base = fit_base(name, text, own, options, workspace)
    options = replace(options, joined_base=base)
    count = partial(count_text, text, vocabulary, options.thresholds(text.words), workspace)

    plan, ranker = RankerPlan.choose(text.written_words, options), ModelContents()
    if base.ranker and base.ranker.lstm:  # Word vectors of the text alone are no match for it.
        plan = RankerPlan.for_adapting(base.ranker.lstm, text.written_words, options)
    if plan.rows or plan.deep:
        ranker, plan = fit_ranker(count(), options, plan)
    if base.ranker and not ranker.arrays and (options.ranker or options.deep):
        ranker, plan = base.ranker.contents, replace(plan, left_out="")
    ranker |= ModelContents(plan.notes)

    counted = count()
    model = estimate(counted, options) | ranker
    options = replace(options, max_size=limit, reserved_bytes=ranker.size)
    if not options.max_bytes or model.size <= options.max_bytes:
        return model
    if options.max_bytes <= base.model.file.size:
        raise NextwordError(
            f"The base alone takes {base.model.file.size:,} bytes, and none of it is pruned. "
            "Raise --max-size, or choose a smaller base."
        )
    return estimate(counted, options) | ranker
