"""The HTTP API. It keeps nothing, and never touches personal words."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

import nextword
from nextword.errors import NextwordError
from nextword.model.pages import DamagedModelError
from nextword.prediction.predictor import Predictor
from nextword.web.limits import MAX_BODY_BYTES
from nextword.web.schemas import (
    Query,
    RankQuery,
    SuggestionBody,
    SuggestQuery,
    TakeQuery,
    WordsQuery,
    describe_faults,
)
from nextword.web.site import Site


class Taken(BaseModel):
    before: str = Field(description="The text before the cursor, with the word and its space.")
    after: str


class ModelFacts(BaseModel):
    name: str
    language: str = Field(description="An ISO 639 code, or empty if it is not known.")
    order: int
    vocabulary: int
    neural: bool


class Health(BaseModel):
    status: str
    version: str
    models: list[ModelFacts]


class Fault(BaseModel):
    detail: str


def _answers(shape: object, description: str) -> dict[int | str, dict[str, Any]]:
    return {
        200: {"model": shape, "description": description},
        413: {"model": Fault, "description": f"The body is over {MAX_BODY_BYTES:,} bytes."},
        422: {"model": Fault, "description": "A field is missing, wrong, or past its limit."},
    }


_ANSWERS = _answers(list[SuggestionBody], "Best first.")


def create_api(site: Site) -> FastAPI:
    api = FastAPI(
        title="nextword",
        version=version("nextword"),
        summary="Predictive text.",
        # The interactive pages load their scripts from the internet.
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={RequestValidationError: _refuse_fields, NextwordError: _refuse},
    )

    async def answer(query: Query, question: Callable[[Predictor], list[Any]]) -> JSONResponse:
        suggestions = await site.ask(query.model, question)
        return JSONResponse([suggestion._asdict() for suggestion in suggestions])

    @api.post("/api/suggest", responses=_ANSWERS)
    async def suggest(query: SuggestQuery) -> JSONResponse:
        """The words to offer for a cursor between `text` and `after`, completing a begun word."""
        return await answer(
            query, lambda chosen: chosen.suggest(query.text, query.k, after=query.after)
        )

    @api.post("/api/predict", responses=_ANSWERS)
    async def predict(query: WordsQuery) -> JSONResponse:
        """The likeliest words after a finished phrase."""
        return await answer(query, lambda chosen: chosen.predict(query.text, query.k))

    @api.post("/api/rank", responses=_ANSWERS)
    async def rank(query: RankQuery) -> JSONResponse:
        """The choices, by how likely each is to follow a finished phrase."""
        return await answer(query, lambda chosen: chosen.rank(query.text, query.choices))

    @api.post("/api/phrases", responses=_ANSWERS)
    async def phrases(query: WordsQuery) -> JSONResponse:
        """The likeliest next few words, for a cursor at the end of the text."""
        return await answer(query, lambda chosen: chosen.phrases(query.text, query.k))

    @api.post("/api/letters", responses=_answers(dict[str, float], "They sum to one."))
    async def letters(query: Query) -> JSONResponse:
        """The probability of each next character."""
        return JSONResponse(await site.ask(query.model, lambda chosen: chosen.letters(query.text)))

    @api.post(
        "/api/correct", responses=_answers(SuggestionBody | None, "Null leaves the word alone.")
    )
    async def correct(query: Query) -> JSONResponse:
        """The replacement for the finished last word of the text, if it is surely a slip."""
        found = await site.ask(query.model, lambda chosen: chosen.correct(query.text))
        return JSONResponse(found and found._asdict())

    @api.post("/api/take", responses=_answers(Taken, "The two sides of the cursor."))
    async def take(query: TakeQuery) -> Taken:
        """The text after taking a suggestion, spaces and all."""
        suggestion = nextword.Suggestion(**query.suggestion.model_dump())
        before, after = nextword.take(query.text, suggestion, query.after)
        return Taken(before=before, after=after)

    @api.get("/api/health")
    async def health() -> Health:
        """That the server is up, and which models it has."""
        models = [_facts(name, chosen) for name, chosen in site.models.items()]
        return Health(status="ok", version=api.version, models=models)

    return api


def _facts(name: str, chosen: Predictor) -> ModelFacts:
    model = chosen.model
    return ModelFacts(
        name=name,
        language=model.language,
        order=model.order,
        vocabulary=len(model.vocabulary),
        neural=chosen.is_slow,
    )


async def _refuse_fields(_: Request, error: RequestValidationError) -> JSONResponse:
    return JSONResponse({"detail": describe_faults(error.errors())}, 422)


async def _refuse(_: Request, error: NextwordError) -> JSONResponse:
    if isinstance(error, DamagedModelError):
        raise error  # The owner's to fix, so it belongs in the log and not in the answer.
    return JSONResponse({"detail": str(error)}, 422)
