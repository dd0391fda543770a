"""The order of the sources of candidates. A new source is added here."""

from nextword.candidates.apostrophes import Apostrophes
from nextword.candidates.engine import Engine
from nextword.candidates.following import FollowingText
from nextword.candidates.loose import LooseMatches
from nextword.candidates.neural import open_neural_mixture
from nextword.candidates.ranker.source import Ranker, has_ranker
from nextword.candidates.source import CandidateSource
from nextword.candidates.split_abbreviations import SplitAbbreviations
from nextword.candidates.typos.channel import OwnWords
from nextword.candidates.typos.corpus_slips import RightSpellings
from nextword.candidates.typos.corrections import Corrections
from nextword.personal.entries import EntryRests
from nextword.personal.expansions import Expansions
from nextword.personal.mixing import PersonalMixture, PersonalWords
from nextword.personal.replacements import Replacements


def stack_sources(
    engine: Engine,
    personal: PersonalWords | None = None,
    replacements: Replacements | None = None,
    own_words: OwnWords | None = None,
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
        source = engine.shared(RightSpellings, source)
    if engine.model.vocabulary.splits_at_dots:
        source = engine.shared(SplitAbbreviations, source)
    if personal:
        source = PersonalMixture(source, personal)
    if engine.typos:
        source = Corrections(source, engine, own_words)
    source = Apostrophes(LooseMatches(source, engine), engine)
    source = FollowingText(source, engine)
    if personal:
        source = EntryRests(source, lambda: personal.compounds)
    if replacements:
        source = Expansions(source, engine.model, replacements)
    return source
