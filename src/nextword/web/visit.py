"""The Shiny session of one visitor.

Keystrokes and commands come as calls, which Shiny answers at once and never replays after a lost
connection. The panels are reactive outputs, which it draws only while they are in sight.
"""

from collections.abc import Callable
from typing import Any

from shiny import Inputs, Outputs, Session, reactive, render, ui

from nextword.editing.answering import QuickThenSlow
from nextword.web.answers import Answer, Keystroke, correction
from nextword.web.calls import answer_calls
from nextword.web.choices import show_ranking
from nextword.web.feedback import FeedbackLog, VisitFeedback, VisitReport
from nextword.web.my_words import MyWords
from nextword.web.page import render_panel
from nextword.web.schemas import Message, Query
from nextword.web.site import Site


def visit_handler(
    site: Site, log: FeedbackLog | None
) -> Callable[[Inputs, Outputs, Session], None]:
    def start(inputs: Inputs, _: Outputs, session: Session) -> None:
        visit = Visit(site, session, log)
        _show_why(visit)
        show_ranking(site, inputs, session)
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
        self._answering = QuickThenSlow(site.neural_thread)
        self._words = MyWords(site, session, lambda: self._model)
        self.explained = reactive.value[Answer | None](None)
        answer_calls(session, "suggest", Keystroke, self._suggest)
        answer_calls(session, "explain", Message, lambda _: self.explained.set(self._answer))
        answer_calls(session, "correct", Query, self._correct)
        answer_calls(session, "count", VisitReport, self._count)
        session.on_ended(self._end)

    @property
    def _model(self) -> str:
        return self._answer.keystroke.model if self._answer else next(iter(self._site.models))

    def _suggest(self, keystroke: Keystroke) -> dict[str, Any]:
        self._answer = self._answering.ask(
            self._words.sessions.session(keystroke.model),
            lambda suggester: Answer.of(suggester, keystroke),
            self._send_refined,
        )
        return self._answer.offers()

    async def _send_refined(self, answer: Answer) -> None:
        self._answer = answer
        await self._session.send_custom_message("refined", answer.offers())

    def _correct(self, query: Query) -> dict[str, str] | None:
        return correction(self._words.sessions.session(query.model or self._model), query.text)

    def _count(self, report: VisitReport) -> None:
        self._site.predictor(report.model)  # Any other name could be typed text.
        if self._feedback:
            self._feedback.update(report)

    def _end(self) -> None:
        self._answering.cancel()
        self._words.close()
        if self._feedback:
            self._feedback.flush()


def _show_why(visit: Visit) -> None:
    @render.ui
    def why() -> ui.HTML | None:
        answer = visit.explained()
        return render_panel("why", **answer.explanation()) if answer else None
