"""What a text has to teach: its tokens without its secrets, and how its words are written."""

from collections import Counter, defaultdict
from collections.abc import Container

import numpy as np

from nextword.text.characters import encode, fold, tidy
from nextword.text.sentences import starts_sentence
from nextword.text.tokenizer import END, MARKERS, START, UNKNOWN, WORD, token_spans

LINE_START = MARKERS[START]
Phrase = tuple[str, str, str]
"""Two tokens and the word after them. The first is empty in a phrase of two."""

_GAP = MARKERS[UNKNOWN]
_WITHHELD = "\ue000"
_LOOK_BACK = 12
_LONGEST_WORD = 40


class Lesson:
    def __init__(self, text: str) -> None:
        # Imported late, so that a command that only suggests does not compile its patterns.
        from nextword.text.secrets import without_secrets

        self.counts: Counter[str] = Counter()
        """How often each folded word occurs."""
        self.written: dict[str, str] = {}
        """Each word as it first stands, but in small letters if it is shouted."""
        self.spellings: defaultdict[str, list[str]] = defaultdict(list)
        """Each word as it stands wherever its case is the writer's own choice."""
        self._tokens = [LINE_START]
        for line in without_secrets(tidy(text), _WITHHELD).split("\n"):
            self._read(line)

    def phrases(self, kept: Container[str]) -> Counter[Phrase]:
        """Count the runs of two and three tokens that end in a word and have only `kept` words."""
        phrases: Counter[Phrase] = Counter()
        earlier = previous = ""
        for token in self._tokens:
            if token == _GAP or (token in self.counts and token not in kept):
                earlier = previous = ""
                continue
            if previous and token in self.counts:
                phrases.update({("", previous, token), (earlier, previous, token)})
            earlier, previous = "" if token == LINE_START else previous, token
        return phrases

    def _read(self, line: str) -> None:
        encoded, is_shouted = encode(line), line.isupper() and " " in line.strip()
        for kind, start, stop in token_spans(np.frombuffer(encoded, np.uint8)).tolist():
            written = encoded[start:stop].decode("utf-8", "replace")
            token = MARKERS[kind] if kind < WORD else fold(written)
            if token == _WITHHELD or (kind == WORD and not _is_wordlike(token)):
                token = _GAP
            elif kind == WORD:
                self.counts[token] += 1
                self.written.setdefault(token, written.lower() if is_shouted else written)
                before = encoded[max(0, start - _LOOK_BACK) : start].decode("utf-8", "ignore")
                if not (is_shouted or (written[0].isupper() and starts_sentence(before))):
                    self.spellings[token].append(written)
            self._tokens.append(token)
        self._tokens.append(LINE_START)


def as_context(token: str) -> str:
    """Return a token of `tokenize` as it stands in a phrase."""
    return LINE_START if token == MARKERS[END] else token


def open_announcement(text: str) -> str:
    """Return what to put before the sequel of a text that stops where a secret may follow."""
    from nextword.text.secrets import NAME_AND_REACH

    names = [match[1] for match in NAME_AND_REACH.finditer(text) if match.end() == len(text)]
    return f"{names[0]}: " if names else ""


def _is_wordlike(token: str) -> bool:
    return len(token) <= _LONGEST_WORD and "_" not in token and token.lstrip("#")[:1].isalpha()
