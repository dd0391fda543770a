"""What sets each part apart from the others, and what their vocabularies share."""

import numpy as np
from numpy.typing import NDArray

from nextword.exploration.dispersion import Dispersion
from nextword.exploration.frequencies import Counts, Figures, share, top
from nextword.exploration.study import Study

_KEYWORDS = 12
# The chi-squared value for p = 0.001.
_SIGNIFICANT = 10.83


def keyness(study: Study) -> list[Figures]:
    lexicon = study.lexicon

    def describe(own: Counts) -> dict[int, Figures]:
        rest = lexicon.counts[-1] - own
        if not (own.any() and rest.any()):
            return {}
        scores = _log_likelihood(own, rest)
        # Half an occurrence stands in for none.
        ratios = own / own.sum() / (np.maximum(rest, 0.5) / rest.sum())
        is_key = (own / own.sum() > rest / rest.sum()) & (scores >= _SIGNIFICANT)
        return {
            word: {
                "text": lexicon.show(word),
                "count": int(own[word]),
                "count_elsewhere": int(rest[word]),
                "times_as_frequent": float(ratios[word]),
                "log_likelihood": float(scores[word]),
            }
            for word in top(scores * (is_key & lexicon.is_topical), _KEYWORDS).tolist()
        }

    keywords = [describe(lexicon.counts[view.row]) for view in study.views]
    dispersion = Dispersion(study, [(word,) for own in keywords for word in own])
    for view, own in zip(study.views, keywords, strict=True):
        for word, figures in own.items():
            figures["widespread"] = dispersion.of((word,), view).is_widespread
    return [{"keywords": list(own.values())} for own in keywords]


def _log_likelihood(own: Counts, rest: Counts) -> NDArray[np.float64]:
    """Return G² as corpus linguists use it, over a word's counts in two texts."""
    rates = np.maximum(own + rest, 1) / (own.sum() + rest.sum())
    terms = [side * np.log(np.maximum(side, 1) / (rates * side.sum())) for side in (own, rest)]
    return 2 * (terms[0] + terms[1])


def overlap(study: Study) -> list[Figures]:
    counts = study.lexicon.counts
    present = counts[:-1] > 0

    def describe(own: Counts) -> list[Figures]:
        return [
            {
                "source": part.label,
                "shared_words": int(np.count_nonzero(own[theirs])),
                "share_of_vocabulary": share(np.count_nonzero(own[theirs]), np.count_nonzero(own)),
                "share_of_text": share(own[theirs].sum(), own.sum()),
            }
            for part, theirs in zip(study.parts, present, strict=True)
        ]

    is_exclusive = present.sum(axis=0) == 1
    return [
        {
            "overlap": describe(counts[view.row]),
            "words_in_one_source": int(np.count_nonzero(counts[view.row, is_exclusive])),
        }
        for view in study.views
    ]
