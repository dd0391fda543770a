"""The rare words: those seen once, and the likely misspellings."""

import numpy as np

from nextword.exploration.frequencies import Counts, Figures, share, top
from nextword.exploration.study import Study

_SEEN_ONCE = 40
_MISSPELLINGS = 24
_SURE_LENGTH = 9


def long_tail(study: Study) -> list[Figures]:
    lexicon = study.lexicon
    is_slip = lexicon.corrections != np.arange(len(lexicon.words))
    draws = 1 - np.random.default_rng(study.seed).random(len(lexicon.words))
    # A long word is seldom one slip away from a frequent word by chance.
    lengths = np.minimum(list(map(len, lexicon.words)), _SURE_LENGTH)
    sureness = lengths + draws

    def misspelling(word: int, counts: Counts) -> Figures:
        return {
            "text": lexicon.show(word),
            "correction": lexicon.show(lexicon.corrections[word]),
            "count": int(counts[word]),
        }

    def describe(counts: Counts) -> Figures:
        once, slips = counts == 1, counts * is_slip
        drawn = np.sort(top(draws * (once & ~lexicon.is_secret), _SEEN_ONCE))
        examples = top(sureness * (slips > 0), _MISSPELLINGS)
        return {
            "seen_once": {
                "words": int(once.sum()),
                "share_of_vocabulary": share(once.sum(), np.count_nonzero(counts)),
                "share_of_text": share(once.sum(), counts.sum()),
                "examples": [lexicon.show(word) for word in drawn],
            },
            "misspellings": {
                "words": int(np.count_nonzero(slips)),
                "share_of_text": share(slips.sum(), counts.sum()),
                "examples": [misspelling(word, counts) for word in examples],
            },
        }

    return [describe(lexicon.counts[view.row]) for view in study.views]
