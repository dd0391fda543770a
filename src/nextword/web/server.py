"""The app and the API as one ASGI application."""

import contextlib

from fastapi import FastAPI
from fastapi.responses import FileResponse
from shiny import App

from nextword.web.answers import Answer, Keystroke
from nextword.web.api import create_api
from nextword.web.feedback import FeedbackLog
from nextword.web.guards import ApiCors, BodyLimit
from nextword.web.page import STATIC_FOLDER, render_page
from nextword.web.site import Site
from nextword.web.visit import visit_handler
from nextword.web.visitor_sessions import VisitorSessions

# A report quotes its corpus, so it gets an origin of its own, away from the app's key.
_REPORT_HEADERS = {"Content-Security-Policy": "sandbox allow-scripts allow-modals"}


def create_app(site: Site) -> FastAPI:
    _warm_up(site)
    app = create_api(site)
    app.add_middleware(BodyLimit)
    if site.origins:
        app.add_middleware(ApiCors, allow_origins=site.origins, allow_methods=["GET", "POST"])
    if report := site.report:

        @app.get("/report", include_in_schema=False)
        async def show_report() -> FileResponse:
            return FileResponse(report, headers=_REPORT_HEADERS, media_type="text/html")

    log = FeedbackLog(site.feedback) if site.feedback else None
    pages = App(
        render_page(site), visit_handler(site, log), static_assets={"/static": STATIC_FOLDER}
    )
    pages.sanitize_errors = True
    app.mount("/", pages)
    return app


def _warm_up(site: Site) -> None:
    """Load the compiled code, and find any fault in the personal file, before a visitor comes."""
    with contextlib.closing(VisitorSessions(site, site.personal)) as sessions:
        for name, predictor in site.models.items():
            keystroke = Keystroke(id=0, before="é thansk for teh fooo", after="", k=3, model=name)
            predictor.rank("a b", ["a", "the", "of the"])
            predictor.letters("a b")
            predictor.correct("a teh ")
            predictor.suggest("a b", after="c d")
            for asked in (keystroke, keystroke.model_copy(update={"before": ""})):
                Answer.of(sessions.session(name), asked).explanation()
