"""Where a sentence ends."""

import re

_ABBREVIATIONS = (
    "mr mrs ms dr prof st mt vs sen rep gov gen sgt lt rev jr sr inc corp ave approx "
    "jan feb aug sept oct nov dec bzw ca nr usw vgl esim mm ns ул им тыс"
)
_OPENERS, _CLOSERS = "\"'“‘„«([¿¡", "\"'”’“»)]"
# An initial, an abbreviation or a row of dots ends no sentence.
_NOT_AN_END = re.compile(
    rf"(?:\.|(?<![\w'’])(?:[^\W\d_I]|(?i:{'|'.join(_ABBREVIATIONS.split())})))\.\Z"
)
_LOOK_BACK = 8
_POSSIBLE_END = re.compile(rf"([.!?][{re.escape(_CLOSERS)}]*)[ \t\xa0]+")


def split_sentences(text: str) -> str:
    """Put a line end in place of the space after each sentence."""

    def end_line(match: re.Match[str]) -> str:
        before = text[max(0, match.start() - 2 * _LOOK_BACK) : match.end()]
        return f"{match[1]}\n" if starts_sentence(before) else match[0]

    return _POSSIBLE_END.sub(end_line, text)


def starts_sentence(before: str) -> bool:
    """Tell whether a word written after this text is the first of a sentence or a quotation."""
    if before[-2:-1].isalnum() and before[-1] == " ":
        return False
    unopened = before.rstrip(_OPENERS)
    if unopened != before and unopened.endswith((", ", ": ")) and before[-1] not in "([":
        return True
    ending = unopened.rstrip(" \t\r\xa0").rstrip(_CLOSERS)
    if not ending or ending[-1] in "\n!?":
        return True
    return ending[-1] == "." and not _NOT_AN_END.search(ending, max(0, len(ending) - _LOOK_BACK))
