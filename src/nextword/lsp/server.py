"""The language server's answer to each message of the protocol."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from importlib.metadata import version

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from nextword.editing.answering import QuickThenSlow
from nextword.lsp.learning import Learner
from nextword.lsp.offers import (
    code_action,
    completion_edits,
    completion_list,
    corrections,
    phrases_for,
)
from nextword.lsp.open_file import OpenFile
from nextword.lsp.pipes import serve_on_pipes
from nextword.lsp.prose import Passage
from nextword.prediction.session import Session
from nextword.prediction.suggester import Suggester
from nextword.prediction.suggestion import Suggestion

_NEURAL_PATIENCE_SECONDS = 0.25
_QUICK_FIX = types.CodeActionKind.QuickFix


class _Protocol(LanguageServerProtocol):
    """Without pygls's handlers, which keep a copy of each text and rewrite it at each key."""

    lsp_text_document__did_open = None  # type: ignore[assignment]
    lsp_text_document__did_change = None  # type: ignore[assignment]
    lsp_text_document__did_close = None  # type: ignore[assignment]


class Server:
    def __init__(self, suggester: Suggester, k: int, learning: Session | None = None) -> None:
        """`learning` is a second session, for writing, so that suggestions never wait for it."""
        self._suggester, self._k = suggester, k
        self._learner = Learner(learning, self._warn) if learning else None
        self._answering = QuickThenSlow(ThreadPoolExecutor(1, "neural"))
        self._files: dict[str, OpenFile] = {}
        self._pygls = LanguageServer("nextword", version("nextword"), protocol_cls=_Protocol)
        features: list[tuple[str, Callable[..., object], object]] = [
            (types.INITIALIZED, self._warm_up, None),
            (types.TEXT_DOCUMENT_DID_OPEN, self._open, None),
            (types.TEXT_DOCUMENT_DID_CHANGE, self._change, None),
            (types.TEXT_DOCUMENT_DID_CLOSE, self._close, None),
            (types.TEXT_DOCUMENT_COMPLETION, self._complete, types.CompletionOptions([" "])),
            (types.TEXT_DOCUMENT_CODE_ACTION, self._correct, types.CodeActionOptions([_QUICK_FIX])),
            (types.SHUTDOWN, self._finish, None),
        ]
        for method, handler, options in features:
            # pygls sets attributes on a handler, which a bound method does not allow.
            self._pygls.feature(method, options)(partial(handler))

    def serve(self) -> None:
        """Answer on standard input and output until the editor leaves."""
        try:
            serve_on_pipes(self._pygls)
        finally:
            self._finish()

    def _warm_up(self, _: types.InitializedParams) -> None:
        """Load the compiled code before the first key."""
        quick = self._suggester.without_neural()
        quick.phrases("é thansk for teh fooo")
        quick.suggest("a b", after="c d")
        quick.correct("a teh")

    def _open(self, params: types.DidOpenTextDocumentParams) -> None:
        encoding = self._pygls.workspace.position_encoding or "utf-16"
        opened = params.text_document
        self._files[opened.uri] = OpenFile(opened, encoding, self._learner)

    def _change(self, params: types.DidChangeTextDocumentParams) -> None:
        if file := self._files.get(params.text_document.uri):
            for change in params.content_changes:
                file.change(change)

    def _close(self, params: types.DidCloseTextDocumentParams) -> None:
        self._files.pop(params.text_document.uri, None)

    async def _complete(self, params: types.CompletionParams) -> types.CompletionList | None:
        if not (file := self._files.get(params.text_document.uri)):
            return None
        cursor = file.document.offset(params.position)
        position, edits = file.document.position(cursor), {}
        if passage := file.prose.at(cursor):
            phrases = phrases_for(self._suggester, passage)
            edits = completion_edits(passage, await self._words(passage) + phrases)
        file.completions = [(cursor - len(typed), new) for typed, _, new in edits.values()]
        return completion_list(file.document, position, edits)

    async def _words(self, passage: Passage) -> list[Suggestion]:
        """A request has one answer: the neural model's if it comes soon, or else the quick one."""
        refined: asyncio.Queue[list[Suggestion]] = asyncio.Queue()
        quick = self._answering.ask(
            self._suggester,
            lambda suggester: suggester.suggest(passage.before, self._k, after=passage.after),
            refined.put,
        )
        if self._suggester.is_slow:
            with suppress(TimeoutError):
                return await asyncio.wait_for(refined.get(), _NEURAL_PATIENCE_SECONDS)
        return quick

    def _correct(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        uri, kinds = params.text_document.uri, params.context.only
        if not (file := self._files.get(uri)) or (kinds and _QUICK_FIX not in kinds):
            return []
        found = list(corrections(self._suggester, file.document, file.prose, params.range))
        file.corrections = [(start, word) for start, _, word in found]
        return [code_action(file.document, uri, correction) for correction in found]

    def _finish(self, _: None = None) -> None:
        if self._learner:
            self._learner.close()

    def _warn(self, message: str) -> None:
        shown = types.ShowMessageParams(types.MessageType.Warning, f"nextword: {message}")
        self._pygls.window_show_message(shown)
