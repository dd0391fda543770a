"""An editor too plain to be wrong: each character knows whether it was typed with learning on."""

import json
import re

WORDS = ["the", "The", "cat", "is", "red", "blorft", "Blorft", "zorp", "password", "👍🏽", "é"]
ENDINGS = [" ", " ", " ", ". ", "\n", ": ", ""]


def some_text(random):
    pieces = (random.choice(WORDS) + random.choice(ENDINGS) for _ in range(random.randint(1, 4)))
    return "".join(pieces)


def typed_spans(characters):
    flags = "".join("t" if is_typed else "-" for _, is_typed in characters)
    return [match.span() for match in re.finditer("t+", flags)]


def text_of(characters):
    return "".join(character for character, _ in characters)


def contents(exported):
    read = json.loads(exported)
    return read["words"], read["phrases"]
