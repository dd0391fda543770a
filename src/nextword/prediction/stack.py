"""The order of the sources of candidates. A new source is added here."""

from nextword.prediction.engine import Engine
from nextword.prediction.expansions import Expansions
from nextword.prediction.following import FollowingText
from nextword.prediction.neural import open_neural_mixture
from nextword.prediction.personal import PersonalMixture, PersonalWords
from nextword.prediction.ranker.source import Ranker, has_ranker
from nextword.prediction.replacements import Replacements
from nextword.prediction.source import CandidateSource
from nextword.prediction.typos.corrections import Corrections


def stack_sources(
    engine: Engine,
    personal: PersonalWords | None = None,
    replacements: Replacements | None = None,
    *,
    quick: bool = False,
) -> CandidateSource:
    """Return the last source, which asks the one before it, and so on down to the n-grams.

    With `quick`, slow sources are left out.
    """
    source: CandidateSource = engine.ngrams
    if has_ranker(engine.model):
        source = engine.shared(Ranker, source)
    if engine.neural and not quick:
        source = engine.shared(open_neural_mixture, source)
    if engine.typos:
        source = engine.shared(Corrections, source)
    if personal:
        source = PersonalMixture(source, personal)
    source = FollowingText(source, engine)
    if replacements:
        source = Expansions(source, engine.model, replacements)
    return source
