"""Where a sentence ends."""

import re
import unicodedata
from collections.abc import Container

from nextword.text.characters import fold
from nextword.text.lexicon import lexicon

# What a small corpus cannot teach. A model adds the abbreviations that it has learned.
_LISTED = """
    mr mrs ms dr prof st mt vs sen rep gov gen sgt lt rev jr sr inc corp ave approx capt cmdr col
    dept assn asst blvd univ govt intl natl est misc incl esp cf viz vol pp oz lb lbs ft tsp tbsp
    jan feb apr aug sept oct nov dec bzw ca nr usw vgl evtl ggf inkl sog bzgl esim mm ns ул им тыс
    mme mlle sra srta dott dhr mevr
"""
ABBREVIATIONS = frozenset(_LISTED.split())
# Unicode's Sentence_Terminal characters, less the full stop, and with the Greek question mark.
_UNSPACED_TERMINALS = "。｡！？﹖﹗"
_TERMINALS = f"!?{_UNSPACED_TERMINALS}．﹒‼‽⁇⁈⁉⸮\u037e։؝؞؟۔܀܁܂߹।॥၊။።፧፨᙮᜵᜶᠃᠉។៕᥄᥅᭞᭟᰻᰼᱾᱿꓿꘎꘏꛳꛷꣎꣏꤯꧈꧉꩝꩞꩟꯫"
OPENERS, CLOSERS = "\"'“‘„‚«»‹›([¿¡「『（", "\"'”’“‘»«›‹)]}」』）*_"
_SPACES = " \t\r\xa0\u202f\u3000"
_LONGEST_WORD, _LOOK_BACK, _LONGEST_LINE = 16, 64, 2000

_GREEK_QUESTION = "(?<=[\u0386-\u03ce]);"
ENDS_SENTENCE = re.compile(f"[\n{_TERMINALS}]|{_GREEK_QUESTION}")
_LAST_WORD = re.compile(r"(?<![\w'’])[^\W\d_]+\Z")
EMOTICON = re.compile(r"(?<!\S)(?:[:;=]['-]?[()DPp/|*]+|<3+|\^_*\^|[xX]D+)\Z")
PICTURES = "\u2190-\u2bff\U0001f000-\U0001faff\ufe0f\u200d"
"""The blocks of emoji and of signs like them, for a character class."""
_CLOSING = f"[{re.escape(CLOSERS)}]*"
# Emoji and spaced closing quotes stay with the sentence before them.
_POSSIBLE_END = (
    rf"((?:[.{_TERMINALS}]|{_GREEK_QUESTION}){_CLOSING}(?:[{_SPACES}]*[{PICTURES}]+|[{_SPACES}]»(?!\w))*+)"
    rf"(?:[{_SPACES}]+|(?<=[{_UNSPACED_TERMINALS}])(?=\w))"
)


def split_sentences(text: str, abbreviations: Container[str] = ()) -> str:
    """Put a line end in place of the space after each sentence."""

    def end_line(match: re.Match[str]) -> str:
        before = text[max(0, match.start() - _LOOK_BACK) : match.end()]
        is_end = starts_sentence(before, abbreviations) and not _goes_on_after(match)
        return f"{match[1]}\n" if is_end else match[0]

    return re.sub(_POSSIBLE_END, end_line, text)


def _goes_on_after(end: re.Match[str]) -> bool:
    """Tell the dot of an abbreviation that no list has.

    A small letter follows it, though the line's writer opens sentences with capitals, and the
    word before it is not in the English lexicon.
    """
    text = end.string
    if end[1] != "." or not text[end.end() : end.end() + 2].islower():
        return False
    earliest = max(end.start() - _LONGEST_LINE, 0)
    if not text[max(text.rfind("\n", earliest, end.start()) + 1, earliest)].isupper():
        return False
    word = _LAST_WORD.search(text, max(end.start() - _LONGEST_WORD, 0), end.start())
    return not (word and fold(word[0]) in lexicon("en"))


def starts_sentence(before: str, abbreviations: Container[str] = ()) -> bool:
    """Tell whether a word written after this text is the first of a sentence or a quotation.

    `abbreviations` are folded words, without their dot, to add to the listed ones.
    """
    if before[-2:-1].isalnum() and before[-1] == " " and before[-3:-2] not in ":;=-<":
        return False
    unopened = before.rstrip(OPENERS)
    if unopened != before and unopened.endswith((", ", ": ")) and before[-1] not in "([":
        return True
    ending = _without_trimmings(unopened[-_LOOK_BACK:])
    if not ending or ENDS_SENTENCE.match(ending, len(ending) - 1):
        return True
    if ending[-1] != "." or ending.endswith(".."):
        return False
    match = _LAST_WORD.search(ending, max(len(ending) - _LONGEST_WORD, 0), len(ending) - 1)
    if match is None:
        return True
    word = match[0]
    is_initial = len(word) == 1 and word != "I" and word.lower() != word.upper()
    is_dotted = len(word) <= 2 and ending[: match.start()][-2:].endswith(".")
    folded = fold(word)
    return not (is_initial or is_dotted or folded in ABBREVIATIONS or folded in abbreviations)


def _without_trimmings(text: str) -> str:
    """Drop the spaces, closing quotes, emoji and emoticons that may follow a sentence."""
    while text := text.rstrip(_SPACES):
        if text[-1] in ".,\n":
            break
        if emoticon := EMOTICON.search(text, max(len(text) - 8, 0)):
            text = text[: emoticon.start()]
        elif text[-1] in CLOSERS or _is_picture(text[-1]):
            text = text[:-1]
        else:
            break
    return text


def _is_picture(character: str) -> bool:
    # Skin tones are modifiers, and an emoji newer than this Python is unassigned.
    is_symbol = unicodedata.category(character) in ("So", "Sk", "Cf", "Cn", "Me")
    return (is_symbol and character > "\xff") or character == "\ufe0f"
