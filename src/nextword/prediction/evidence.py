"""The n-gram that a suggestion rests on."""

import numpy as np

from nextword.kernels import kernel
from nextword.model.trie import Trie, look_up, match_history
from nextword.prediction.suggester import Suggester
from nextword.text.characters import fold
from nextword.text.strings import Ids, Strings
from nextword.text.tokenizer import UNKNOWN


def matched_ngram(predictor: Suggester, text: str, word: str) -> list[str]:
    """Return the tokens of the longest stored n-gram that ends in `word` at the end of `text`.

    The list is empty for a word that the n-gram model lacks.
    """
    vocabulary = predictor.model.vocabulary
    [word_id] = vocabulary.ids(Strings.of([fold(word)])).tolist()
    if word_id == UNKNOWN:
        return []
    history = predictor.source.interpret(predictor.cursor(text)).history
    depth = _matched_depth(predictor.model.trie, history, np.uint32(word_id))
    context = history[len(history) - depth :].tolist()
    return [*map(vocabulary.spelling, context), word]


@kernel
def _matched_depth(trie: Trie, history: Ids, word: np.uint32) -> int:
    matches = match_history(trie, history)
    return look_up(trie, matches, int(word), len(matches) - 1)[1]
