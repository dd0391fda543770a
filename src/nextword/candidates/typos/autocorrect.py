"""Deciding whether a finished word is a slip, surely enough to replace it unasked."""

from nextword.candidates.cursor import Cursor
from nextword.candidates.engine import Engine
from nextword.candidates.source import Candidate
from nextword.text.characters import fold
from nextword.text.sentences import starts_sentence
from nextword.text.strings import Strings
from nextword.text.tokenizer import UNKNOWN

LEAST_CERTAINTY = 0.8


def autocorrection(engine: Engine, cursor: Cursor) -> Candidate | None:
    """Return the word that should replace `cursor.typed`, and the probability that it was meant."""
    typed, vocabulary = cursor.typed, engine.model.vocabulary
    if not (typed.islower() or (typed.istitle() and starts_sentence(cursor.before))):
        return None
    folded = fold(typed)
    own = int(vocabulary.ids(Strings.of([folded]))[0])
    if own != UNKNOWN and not engine.speller.is_misspelling(folded, own):
        return None
    chances = {vocabulary.spelling(w): p for w, p in engine.speller.rivals(folded, own, 0).items()}
    *scores, own_score = engine.ngrams.score(cursor, [*chances, typed])
    weights = {word: 10**s * chances[word] for word, s in zip(chances, scores, strict=True)}
    total = sum(weights.values()) + 10**own_score
    best = max(weights, key=weights.__getitem__, default=None)
    if best is None or weights[best] < LEAST_CERTAINTY * total:
        return None
    return best, weights[best] / total
