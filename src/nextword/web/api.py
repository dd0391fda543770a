"""The HTTP API. It keeps nothing, and never touches personal words."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from nextword.errors import NextwordError
from nextword.model.pages import DamagedModelError
from nextword.prediction.predictor import Predictor
from nextword.web.limits import MAX_BODY_BYTES
from nextword.web.schemas import Query, RankQuery, WordsQuery, describe_faults
from nextword.web.site import Site


class Suggestion(BaseModel):
    word: str
    probability: float = Field(
        description="Its share among the words that could be offered; for rank, among the choices."
    )
    start: int = Field(
        description="Where the word goes in the text, in Unicode code points: an emoji counts 1."
    )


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


_ANSWERS: dict[int | str, dict[str, Any]] = {
    200: {"model": list[Suggestion], "description": "Best first."},
    413: {"model": Fault, "description": f"The body is over {MAX_BODY_BYTES:,} bytes."},
    422: {"model": Fault, "description": "A field is missing, wrong, or past its limit."},
}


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
    async def suggest(query: WordsQuery) -> JSONResponse:
        """The words to offer for a cursor at the end of the text, completing a begun word."""
        return await answer(query, lambda chosen: chosen.suggest(query.text, query.k))

    @api.post("/api/predict", responses=_ANSWERS)
    async def predict(query: WordsQuery) -> JSONResponse:
        """The likeliest words after a finished phrase."""
        return await answer(query, lambda chosen: chosen.predict(query.text, query.k))

    @api.post("/api/rank", responses=_ANSWERS)
    async def rank(query: RankQuery) -> JSONResponse:
        """The choices, by how likely each is to follow a finished phrase."""
        return await answer(query, lambda chosen: chosen.rank(query.text, query.choices))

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
