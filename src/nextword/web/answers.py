"""What the app shows for a keystroke: words to take, a phrase, and the reasons for them."""

from dataclasses import dataclass
from typing import Any

from pydantic import Field

from nextword.prediction.continuations import continuation_tree, continue_phrase
from nextword.prediction.evidence import matched_ngram
from nextword.prediction.suggester import Suggester, Suggestion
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
    keystroke: Keystroke
    suggestions: list[Suggestion]
    quick: Suggester
    """For looking ahead, which asks too many questions for a slow source."""

    @staticmethod
    def of(suggester: Suggester, keystroke: Keystroke) -> "Answer":
        suggestions = suggester.suggest(keystroke.before, keystroke.k)
        return Answer(keystroke, suggestions, suggester.without_neural())

    def offers(self) -> dict[str, Any]:
        """Return the words and the phrase for the browser, each with the edit that takes it."""
        before, after = self.keystroke.before, self.keystroke.after

        def offer(suggestion: Suggestion) -> dict[str, Any]:
            return {"word": suggestion.word, **edit_for(before, after, suggestion)._asdict()}

        words = self.suggestions
        phrase = continue_phrase(self.quick.suggest, before, words[0]) if words else None
        return {
            "id": self.keystroke.id,
            "words": [offer(word) for word in words],
            "phrase": phrase and offer(phrase),
        }

    def explanation(self) -> dict[str, Any]:
        before, quick = self.keystroke.before, self.quick
        return {
            "reasons": [(s, matched_ngram(quick, before, s.word)) for s in self.suggestions],
            "tree": continuation_tree(quick.suggest, before, self.suggestions[:_TREE_ROOTS]),
        }
