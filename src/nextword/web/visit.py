"""The Shiny session of one visitor.

Keystrokes and commands come as calls, which Shiny answers at once and never replays after a lost
connection. The panels are reactive outputs, which it draws only while they are in sight.
"""

import asyncio
import re
from collections.abc import Callable
from typing import Any

from pydantic import ValidationError
from shiny import Inputs, Outputs, Session, reactive, render, req, ui

from nextword.prediction.suggester import Suggester
from nextword.web.answers import Answer, Keystroke
from nextword.web.calls import answer_calls
from nextword.web.feedback import Counts, FeedbackLog, VisitFeedback
from nextword.web.my_words import MyWords
from nextword.web.page import render_panel
from nextword.web.schemas import Message, RankQuery, describe_faults
from nextword.web.site import Site


def visit_handler(
    site: Site, log: FeedbackLog | None
) -> Callable[[Inputs, Outputs, Session], None]:
    def start(inputs: Inputs, _: Outputs, session: Session) -> None:
        visit = Visit(site, session, log)
        _show_why(visit)
        _show_ranking(site, inputs, session)
        session.allow_reconnect("force")
        session.set_message_handler("uploadInit", None)  # Shiny lets any client store files.

        @session.on_flushed
        async def _ready() -> None:
            await session.send_custom_message("ready", {})

    return start


class Visit:
    def __init__(self, site: Site, session: Session, log: FeedbackLog | None) -> None:
        self._site, self._session = site, session
        self._feedback = log and VisitFeedback(log)
        self._answer: Answer | None = None
        self._refining: asyncio.Task[None] | None = None
        self._words = MyWords(site, session, lambda: self._model)
        self.explained = reactive.value[Answer | None](None)
        answer_calls(session, "suggest", Keystroke, self._suggest)
        answer_calls(session, "explain", Message, lambda _: self.explained.set(self._answer))
        answer_calls(session, "count", Counts, self._count)
        session.on_ended(self._end)

    @property
    def _model(self) -> str:
        return self._answer.keystroke.model if self._answer else next(iter(self._site.models))

    def _suggest(self, keystroke: Keystroke) -> dict[str, Any]:
        self._stop_refining()
        session = self._words.sessions.session(keystroke.model)
        self._answer = Answer.of(session.without_neural(), keystroke)
        if session.is_slow:
            self._refining = asyncio.create_task(self._refine(session, keystroke))
        return self._answer.offers()

    async def _refine(self, slow: Suggester, keystroke: Keystroke) -> None:
        self._answer = await self._site.ask(keystroke.model, lambda _: Answer.of(slow, keystroke))
        await self._session.send_custom_message("refined", self._answer.offers())

    def _stop_refining(self) -> None:
        """This also takes the question out of the neural thread's queue."""
        if self._refining:
            self._refining.cancel()

    def _count(self, counts: Counts) -> None:
        if self._feedback:
            self._feedback.update(self._model, counts)

    def _end(self) -> None:
        self._stop_refining()
        self._words.close()
        if self._feedback:
            self._feedback.flush()


def _show_why(visit: Visit) -> None:
    @render.ui
    def why() -> ui.HTML | None:
        answer = visit.explained()
        return render_panel("why", **answer.explanation()) if answer else None


def _show_ranking(site: Site, inputs: Inputs, session: Session) -> None:
    # A task, because Shiny makes every visitor wait for an output that is being worked out.
    @reactive.extended_task
    async def rank(model: str, text: str, listed: str) -> ui.HTML:
        choices = [choice for part in re.split("[,\n]", listed) if (choice := part.strip())]
        try:
            query = RankQuery(text=text, model=model, choices=choices)
        except ValidationError as error:
            return render_panel("ranking", ranked=[], fault=describe_faults(error.errors()))
        ranked = await site.ask(model, lambda chosen: chosen.rank(query.text, query.choices))
        return render_panel("ranking", ranked=ranked, fault="")

    @reactive.effect
    def _() -> None:
        req(not session.clientdata.output_hidden("ranking"))
        rank.cancel()
        rank.invoke(inputs.model(), inputs.opening(), inputs.choices())

    @render.ui
    def ranking() -> ui.HTML:
        return rank.result()
