"""What the app shows for a keystroke: words to take, a phrase, and the reasons for them."""

from dataclasses import dataclass
from typing import Any

from pydantic import Field

from nextword.prediction.continuations import continuation_tree, continue_phrase
from nextword.prediction.evidence import matched_ngram
from nextword.prediction.predictor import Suggestion
from nextword.prediction.session import Session
from nextword.web.edits import edit_for
from nextword.web.limits import MAX_SLOTS
from nextword.web.schemas import Message, Text

_TREE_ROOTS = 3


class Keystroke(Message):
    id: int
    before: Text
    after: Text
    k: int = Field(ge=1, le=MAX_SLOTS)
    model: str


@dataclass(frozen=True)
class Answer:
    """Its methods take a session without the neural model: looking ahead asks too much of one."""

    keystroke: Keystroke
    suggestions: list[Suggestion]

    def offers(self, quick: Session) -> dict[str, Any]:
        """Return the words and the phrase for the browser, each with the edit that takes it."""
        before, after = self.keystroke.before, self.keystroke.after

        def offer(suggestion: Suggestion) -> dict[str, Any]:
            return {"word": suggestion.word, **edit_for(before, after, suggestion)._asdict()}

        words = self.suggestions
        phrase = continue_phrase(quick.suggest, before, words[0]) if words else None
        return {
            "id": self.keystroke.id,
            "words": [offer(word) for word in words],
            "phrase": phrase and offer(phrase),
        }

    def explanation(self, quick: Session) -> dict[str, Any]:
        before, predictor = self.keystroke.before, quick.predictor
        return {
            "reasons": [(s, matched_ngram(predictor, before, s.word)) for s in self.suggestions],
            "tree": continuation_tree(quick.suggest, before, self.suggestions[:_TREE_ROOTS]),
        }
