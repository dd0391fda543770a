"""Rescoring candidates by the text after the cursor.

    P(w) = _ADJACENT * P_below(w) * P(after | w) / Z  +  (1 - _ADJACENT) * P_below(w)

P(after | w) is the n-grams' probability of the next few tokens once w is taken, and Z makes the
first term sum to what the candidates had together. The second term is for a typist who is about
to insert more than one word.
"""

from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from nextword.candidates.cursor import Cursor, read_cursor
from nextword.candidates.engine import Engine
from nextword.candidates.source import Candidate, CandidateSource, Rescorer
from nextword.kernels import kernel
from nextword.model.search import best_words
from nextword.model.trie import Trie, fill_matches, look_up, match_history
from nextword.text.characters import fold
from nextword.text.spacing import letters_after, rest_of_word
from nextword.text.strings import Ids, Strings

_ADJACENT = 0.9
_POOL, _WIDE_POOL = 12, 200
"""How many words the source below gives, and how many the n-grams search for a better fit."""
_ADDED = 3
_TOKENS_AFTER = 3


class FollowingText(Rescorer):
    def __init__(self, below: CandidateSource, engine: Engine) -> None:
        super().__init__(below)
        self._model, self._ngrams = engine.model, engine.ngrams

    def best(self, cursor: Cursor, count: int) -> list[Candidate]:
        if not cursor.after:
            return self.below.best(cursor, count)
        ahead = self._ngrams.tokens(cursor.after)[:_TOKENS_AFTER]
        found = self._extended(
            cursor,
            self.below.best(cursor, max(count, _POOL)),
            self._joined_words(cursor) + self._bridging_words(cursor, ahead),
        )
        if not found:
            return found
        words, shares = [word for word, _ in found], np.array([share for _, share in found])
        fits = self._fits(cursor, words, ahead)
        posterior = shares * 10 ** (fits - fits.max())
        posterior *= shares.sum() / (posterior.sum() or 1)
        mixed = (_ADJACENT * posterior + (1 - _ADJACENT) * shares) / max(shares.sum(), 1)
        ranked = sorted(zip(words, mixed.tolist(), strict=True), key=itemgetter(1), reverse=True)
        return ranked[:count]

    def _joined_words(self, cursor: Cursor) -> list[str]:
        """Inside a word, return what the letters on both sides of the cursor spell together."""
        tail = letters_after(cursor.after) if cursor.typed else ""
        if not tail:
            return []
        whole = read_cursor(cursor.typed + tail, self._model.vocabulary.index)
        found = self.below.best(
            whole._replace(before=cursor.before, history=cursor.history), _ADDED
        )
        return [word for word, _ in found if rest_of_word(cursor.typed, word, cursor.after)]

    def _bridging_words(self, cursor: Cursor, ahead: Ids) -> list[str]:
        """Return the words that best join both sides, such as `cup` at `a | of coffee`."""
        trie, history = self._model.trie, cursor.history[-self._model.order :]
        span = cursor.first_id, cursor.end_id
        allowed = self._ngrams.allowed.offerable
        words, scores = best_words(trie, match_history(trie, history), allowed, *span, _WIDE_POOL)
        best = np.argsort(-scores - _score_ahead(trie, history, words, ahead))[:_ADDED]
        return [self._model.vocabulary.spelling(word) for word in words[best].tolist()]

    def _extended(self, cursor: Cursor, found: list[Candidate], more: list[str]) -> list[Candidate]:
        """Add words to the candidates, with shares in the n-grams' proportion to the first."""
        listed = {fold(word) for word, _ in found}
        more = list({fold(word): word for word in more if fold(word) not in listed}.values())
        if not (found and more):
            return found or [(word, 1 / len(more)) for word in more]
        [(first, share), *_] = found
        first_score, *scores = self._ngrams.score(cursor, [first, *more])
        shares = (share * 10 ** min(score - first_score, 0) for score in scores)
        return [*found, *zip(more, shares, strict=True)]

    def _fits(self, cursor: Cursor, words: list[str], ahead: Ids) -> NDArray[np.float64]:
        """Return log10 P(after | w) for each word."""
        trie, history = self._model.trie, cursor.history[-self._model.order :]
        ids = self._model.vocabulary.ids(
            Strings.of(word.split()[-1] for word in words).convert(fold)
        )
        fits = _score_ahead(trie, history, ids, ahead) - self._ngrams.unknown_penalty(ahead)
        # A word that takes in the first token is judged on the others.
        takes_in = np.array([bool(rest_of_word(cursor.typed, w, cursor.after)) for w in words])
        fits[takes_in] = _score_ahead(trie, history, ids[takes_in], ahead[1:])
        fits[takes_in] -= self._ngrams.unknown_penalty(ahead[1:])
        return fits


@kernel
def _score_ahead(trie: Trie, history: Ids, words: Ids, ahead: Ids) -> NDArray[np.float64]:
    """Return for each word the log10 probability of the tokens `ahead`, after history and word."""
    tokens, place = np.empty(len(history) + 1 + len(ahead), np.uint32), len(history)
    for index in range(len(tokens)):
        if index != place:
            tokens[index] = history[index] if index < place else ahead[index - place - 1]
    totals, matches = np.zeros(len(words)), match_history(trie, history)
    for index, word in enumerate(words):
        tokens[place] = word
        for at in range(place + 1, len(tokens)):
            fill_matches(trie, tokens, at, matches)
            totals[index] += look_up(trie, matches, tokens[at], len(matches) - 1)[0]
    return totals
