"""What the app shows for a keystroke: words to take, a phrase, and the reasons for them."""

import re
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from nextword.editing.taking import edit_for
from nextword.prediction.evidence import corrected_letters, matched_ngram
from nextword.prediction.phrases import continuation_tree
from nextword.prediction.suggester import Suggester
from nextword.prediction.suggestion import Suggestion
from nextword.web.limits import MAX_SLOTS
from nextword.web.schemas import Message, Text

_TREE_ROOTS = 3
_SURE_PHRASE = 0.25
_WORD_FOLLOWS = re.compile(r" *\w")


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
        suggestions = suggester.suggest(keystroke.before, keystroke.k, after=keystroke.after)
        return Answer(keystroke, suggestions, suggester.without_neural())

    def offers(self) -> dict[str, Any]:
        """Return the words and the phrase for the browser, each with the edit that takes it."""
        before, after = self.keystroke.before, self.keystroke.after

        def offer(suggestion: Suggestion) -> dict[str, Any]:
            return {"word": suggestion.word, "edit": edit_for(before, suggestion, after)._asdict()}

        words, phrase = self.suggestions, None
        # A phrase does not look past the cursor, and might repeat the words that stand there.
        is_at_end = not _WORD_FOLLOWS.match(after)
        if is_at_end and words and words[0].probability >= _SURE_PHRASE:
            found = self.quick.phrases(before, 1)
            phrase = next((one for one in found if one.probability >= _SURE_PHRASE), None)
        return {
            "id": self.keystroke.id,
            "words": [offer(word) for word in words],
            "phrase": phrase and offer(phrase),
        }

    def explanation(self) -> dict[str, Any]:
        before, after, quick = self.keystroke.before, self.keystroke.after, self.quick
        return {
            "reasons": [
                (s, matched_ngram(quick, before, s.word), corrected_letters(before, s, after))
                for s in self.suggestions
            ],
            "tree": continuation_tree(quick.look_ahead, before, self.suggestions[:_TREE_ROOTS]),
        }


def correction(suggester: Suggester, text: str) -> dict[str, str] | None:
    """Return the word that the last character of `text` finished, and what should replace it."""
    found = suggester.without_neural().correct(text)
    return {"typed": text[found.start : -1], "word": found.word} if found else None
