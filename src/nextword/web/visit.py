"""The Shiny session of one visitor.

Keystrokes and commands come as calls, which Shiny answers at once and never replays after a lost
connection. The panels are reactive outputs, which it draws only while they are in sight.
"""

import asyncio
import re
import secrets
from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import ValidationError
from shiny import Inputs, Outputs, Session, reactive, render, req, ui
from shiny.types import SafeException

from nextword.errors import NextwordError
from nextword.prediction.suggester import Suggester
from nextword.text.characters import fold
from nextword.web.answers import Answer, Keystroke
from nextword.web.feedback import Counts, FeedbackLog, VisitFeedback
from nextword.web.page import render_panel
from nextword.web.schemas import Choice, Message, RankQuery, Text, describe_faults
from nextword.web.site import Site
from nextword.web.typist import Action, Typist

_LISTED_WORDS = 100

Sent = TypeVar("Sent", bound=Message)


class Greeting(Message):
    key: Text


class WordChange(Message):
    action: Action
    word: Choice


class Lesson(Message):
    text: Text


class Pause(Message):
    paused: bool


def visit_handler(
    site: Site, log: FeedbackLog | None
) -> Callable[[Inputs, Outputs, Session], None]:
    def start(inputs: Inputs, _: Outputs, session: Session) -> None:
        visit = Visit(site, session, log)
        _show_panels(visit, inputs)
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
        self.typist = Typist(site)
        self.explained = reactive.value[Answer | None](None)
        self.word_changes = reactive.value(0)
        self._on("suggest", Keystroke, self._suggest)
        self._on("explain", Message, lambda _: self.explained.set(self._answer))
        self._on("count", Counts, self._count)
        self._on("export", Message, lambda _: self.typist.home.export())
        self._on("pause", Pause, self._pause)
        self._on("identify", Greeting, self._identify, changes_words=True)
        self._on("change_word", WordChange, self._change_word, changes_words=True)
        self._on("learn", Lesson, self._learn, changes_words=True)
        self._on("wipe", Message, lambda _: self.typist.home.wipe(), changes_words=True)
        session.on_ended(self._end)

    def _on(
        self,
        name: str,
        shape: type[Sent],
        handle: Callable[[Sent], Any],
        *,
        changes_words: bool = False,
    ) -> None:
        def checked(message: object) -> Any:
            try:
                answer = handle(shape.model_validate(message))
            except ValidationError as error:
                raise SafeException(describe_faults(error.errors())) from None
            except NextwordError as error:
                raise SafeException(str(error)) from None
            if changes_words:
                self.word_changes.set(self.word_changes() + 1)
            return answer

        self._session.set_message_handler(name, checked)

    @property
    def _model(self) -> str:
        return self._answer.keystroke.model if self._answer else next(iter(self._site.models))

    def _identify(self, greeting: Greeting) -> dict[str, bool]:
        has_key = secrets.compare_digest(greeting.key.encode(), self._site.key.encode())
        if has_key and self._site.personal and not self.typist.is_owner:
            guest, self.typist = self.typist, Typist(self._site, self._site.personal)
            self._stop_refining()
            guest.close()
        return {"owner": self.typist.is_owner, "paused": self.typist.home.paused}

    def _suggest(self, keystroke: Keystroke) -> dict[str, Any]:
        self._stop_refining()
        session = self.typist.session(keystroke.model)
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

    def _change_word(self, change: WordChange) -> None:
        self.typist.change(change.action, change.word)

    def _learn(self, lesson: Lesson) -> None:
        self.typist.learn(self._model, lesson.text)

    def _pause(self, pause: Pause) -> None:
        self.typist.home.paused = pause.paused

    def _count(self, counts: Counts) -> None:
        if self._feedback:
            self._feedback.update(self._model, counts)

    def _end(self) -> None:
        self._stop_refining()
        self.typist.close()
        if self._feedback:
            self._feedback.flush()


def _show_panels(visit: Visit, inputs: Inputs) -> None:
    @render.ui
    def why() -> ui.HTML | None:
        answer = visit.explained()
        return render_panel("why", **answer.explanation()) if answer else None

    @render.ui
    def words() -> ui.HTML:
        visit.word_changes()
        sought = fold(inputs.search().strip())
        entries = [entry for entry in visit.typist.home.words() if sought in fold(entry.word)]
        return render_panel("words", entries=entries, most=_LISTED_WORDS)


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
