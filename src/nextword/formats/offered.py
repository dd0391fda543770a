"""The words that another program may offer on a model's behalf."""

import numpy as np

from nextword.candidates.typos.corpus_slips import CorpusSlips
from nextword.prediction.predictor import Predictor


def offered_spellings(predictor: Predictor) -> dict[int, str]:
    """Return them by id, without what the filter withholds or the corpus misspells."""
    vocabulary, slips = predictor.model.vocabulary, predictor.engine.shared(CorpusSlips)
    ids = np.flatnonzero(predictor.word_filter.offerable_anywhere(vocabulary)).tolist()
    return {
        word: spelling
        for word, spelling in zip(ids, map(vocabulary.spelling, ids), strict=True)
        if not predictor.engine.typos or slips.right_spelling(spelling) == spelling
    }
