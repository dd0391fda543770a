"""The shapes of what clients send, and plain words for what is wrong with it."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from nextword.web.limits import MAX_CHOICE_CHARACTERS, MAX_CHOICES, MAX_K, MAX_TEXT_CHARACTERS

_SURROGATE = re.compile("[\ud800-\udfff]")
_MAX_FAULTS = 3


def _without_surrogates(value: object) -> object:
    """Half an emoji, as JavaScript's `slice` leaves it, stays one code point and one code unit."""
    return _SURROGATE.sub("\ufffd", value) if isinstance(value, str) else value


Text = Annotated[str, Field(max_length=MAX_TEXT_CHARACTERS), BeforeValidator(_without_surrogates)]
Choice = Annotated[
    str, Field(min_length=1, max_length=MAX_CHOICE_CHARACTERS), BeforeValidator(_without_surrogates)
]


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Query(Message):
    text: Text = Field(examples=["thanks for the fo"])
    model: str | None = Field(default=None, description="A name from /api/health, or the first.")


class WordsQuery(Query):
    k: int = Field(3, ge=1, le=MAX_K, strict=True, description="How many words.")


class SuggestQuery(WordsQuery):
    after: Text = Field("", description="The text after the cursor.")


class SuggestionBody(Message):
    model_config = ConfigDict(title="Suggestion")

    word: Annotated[Text, Field(min_length=1)]
    probability: float = Field(
        1.0,
        description="Its share among the words that could be offered; for rank, among the choices.",
    )
    start: int = Field(
        description="Where the word goes in the text, in Unicode code points: an emoji counts 1."
    )


class TakeQuery(Message):
    text: Text = Field(examples=["see you tomo"])
    suggestion: SuggestionBody
    after: Text = ""


class RankQuery(Query):
    choices: list[Choice] = Field(max_length=MAX_CHOICES, examples=[["week", "cat"]])


def describe_faults(errors: Iterable[Mapping[str, Any]]) -> str:
    """Name each field and its rule, without repeating what was sent."""
    faults = []
    for error in list(errors)[:_MAX_FAULTS]:
        place = ".".join(str(part)[:40] for part in error["loc"] if part != "body")
        if error["type"] == "json_invalid" or not place:
            return "The body must be a JSON object, sent with Content-Type: application/json."
        faults.append(f"{_without_surrogates(place)}: {error['msg']}.")
    return " ".join(faults)
