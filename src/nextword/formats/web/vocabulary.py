"""The tokens that a web export knows. No withheld or blocked word is among them."""

from typing import Any, NamedTuple

import numpy as np

from nextword.candidates.filtering import are_words
from nextword.formats.offered import offered_spellings
from nextword.model.model import Model
from nextword.prediction.predictor import Predictor
from nextword.text.characters import fold
from nextword.text.strings import Ids
from nextword.text.tokenizer import MARKERS


class WebVocabulary(NamedTuple):
    """Its ids count through the markers, then `words`, then `others`."""

    words: list[str]
    """The spellings to offer, ordered by their folded forms as JavaScript compares strings."""
    others: list[str]
    """Punctuation and the like, which is only read."""
    model_ids: Ids
    """The model's own id of each."""

    @staticmethod
    def of(predictor: Predictor, frequent: Ids) -> "WebVocabulary":
        tokens, spellings = predictor.model.vocabulary.words, offered_spellings(predictor)
        by_fold = {fold(spelling): word for word, spelling in spellings.items()}
        words = [by_fold[key] for key in sorted(by_fold, key=lambda key: key.encode("utf-16-be"))]
        others = frequent[(frequent >= len(MARKERS)) & ~are_words(tokens)[frequent]].tolist()
        others = [token for token in others if predictor.word_filter.passes(tokens.at(token))]
        ids = np.array([*range(len(MARKERS)), *words, *others], np.uint32)
        return WebVocabulary([*map(spellings.__getitem__, words)], [*map(tokens.at, others)], ids)

    @property
    def tokens(self) -> list[str]:
        return [*MARKERS, *map(fold, self.words), *self.others]

    def listed(self, model: Model) -> dict[str, Any]:
        """`cased` has the spellings that follow a certain token, under "its id, the word's id"."""
        own_ids = {word: own for own, word in enumerate(self.model_ids.tolist())}
        cased = {}
        for pair, shape in zip(
            *(part.tolist() for part in model.vocabulary.exceptions), strict=True
        ):
            previous, word = (own_ids.get(one, -1) for one in divmod(pair, 1 << 32))
            if previous >= 0 and 0 <= (place := word - len(MARKERS)) < len(self.words):
                cased[f"{previous},{word}"] = model.case_rules.reshape(self.words[place], shape)
        return {"markers": MARKERS, "words": self.words, "others": self.others, "cased": cased}
