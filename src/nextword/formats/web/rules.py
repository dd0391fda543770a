"""The lists and patterns by which the scripts tokenize, case and space, taken from Python's own."""

from typing import Any

from nextword.candidates.cursor import WINDOW
from nextword.model.model import Model
from nextword.text import sentences
from nextword.text.spacing import script_pattern, script_patterns
from nextword.text.tokenizer import INNER_MARKS, MAX_WORD_BYTES


def text_rules(model: Model) -> dict[str, Any]:
    return {
        "window": WINDOW,
        "innerMarks": INNER_MARKS,
        "maxWordBytes": MAX_WORD_BYTES,
        "abbreviations": sorted(sentences.ABBREVIATIONS | model.vocabulary.abbreviations),
        "openers": sentences.OPENERS,
        "closers": sentences.CLOSERS,
        "endsSentence": f"(?:{sentences.ENDS_SENTENCE.pattern})$",
        "emoticon": script_pattern(sentences.EMOTICON.pattern),
        "casePairs": model.case_rules.pairs,
        "spacing": script_patterns(),
    }
