"""What a suggestion rests on: an n-gram, and perhaps a correction."""

import numpy as np

from nextword.kernels import kernel
from nextword.model.trie import Trie, look_up, match_history
from nextword.prediction.suggester import Suggester
from nextword.prediction.suggestion import Suggestion
from nextword.text.characters import fold
from nextword.text.spacing import rest_of_word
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


def corrected_letters(before: str, suggestion: Suggestion, after: str = "") -> str:
    """Return the typed letters that a suggestion corrects; nothing if it only completes them."""
    head = before[suggestion.start :]
    typed = head + rest_of_word(head, suggestion.word, after)
    return "" if fold(suggestion.word).startswith(fold(typed)) else typed


@kernel
def _matched_depth(trie: Trie, history: Ids, word: np.uint32) -> int:
    matches = match_history(trie, history)
    return look_up(trie, matches, int(word), len(matches) - 1)[1]
