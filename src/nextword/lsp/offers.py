"""Suggestions in the protocol's terms: completions, and corrections as code actions."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from lsprotocol import types

from nextword.editing.taking import Edit, edit_for
from nextword.lsp.document import Document
from nextword.lsp.prose import Passage, Prose
from nextword.prediction.suggester import Suggester
from nextword.prediction.suggestion import Suggestion

_PHRASES = 1
_LONGEST_WORD, _LONGEST_SELECTION = 100, 5000
_UNSPACED = re.compile(r"\S+")


class Correction(NamedTuple):
    start: int
    slip: str
    word: str


def phrases_for(suggester: Suggester, passage: Passage) -> list[Suggestion]:
    """Phrases know nothing of what follows them, so they are for the end of a line's words."""
    if any(map(str.isalnum, passage.after)):
        return []
    return suggester.without_neural().phrases(passage.before, _PHRASES)


def completion_edits(passage: Passage, suggestions: list[Suggestion]) -> dict[str, Edit]:
    """Return the edit for each distinct suggestion that the protocol allows: those of one line."""
    edits: dict[str, Edit] = {}
    for suggestion in suggestions:
        typed, rest, inserted = edit_for(passage.before, suggestion, passage.after)
        # An editor would not take a space back for a comma, so only a following word gets one.
        rest = rest.rstrip(" ")
        if not passage.after[len(rest) :][:1].strip():
            inserted = inserted.rstrip(" ")
        if "\n" not in typed:
            edits.setdefault(suggestion.word, Edit(typed, rest, inserted))
    return edits


def completion_list(
    document: Document, cursor: types.Position, edits: dict[str, Edit]
) -> types.CompletionList:
    items = []
    for rank, (word, (typed, rest, inserted)) in enumerate(edits.items()):
        start = types.Position(cursor.line, cursor.character - document.units(typed))
        end = types.Position(cursor.line, cursor.character + document.units(rest))
        item = types.CompletionItem(
            label=word,
            kind=types.CompletionItemKind.Text,
            sort_text=f"{rank:04}",
            # Editors hide what does not match the typed letters, as a correction would not.
            filter_text=word if word.startswith(typed) else typed,
            text_edit=types.TextEdit(types.Range(start, end), inserted),
        )
        items.append(item)
    # Each letter brings other words, so the editor must ask again, and not narrow this list.
    return types.CompletionList(is_incomplete=True, items=items)


def corrections(
    suggester: Suggester, document: Document, prose: Prose, selection: types.Range
) -> Iterator[Correction]:
    """Yield one for each slip that the selection or the cursor touches."""
    start, end = document.offset(selection.start), document.offset(selection.end)
    for word_end in _word_ends(document, start, min(end, start + _LONGEST_SELECTION)):
        passage = prose.at(word_end)
        if not (passage and passage.before[-1:].strip()):
            continue
        found = suggester.correct(passage.before)
        if found and "\n" not in (slip := passage.before[found.start :]):
            yield Correction(word_end - len(slip), slip, found.word)


def code_action(document: Document, uri: str, correction: Correction) -> types.CodeAction:
    start, slip, word = correction
    place = types.Range(document.position(start), document.position(start + len(slip)))
    return types.CodeAction(
        title=f'Change "{slip}" to "{word}"',
        kind=types.CodeActionKind.QuickFix,
        edit=types.WorkspaceEdit(changes={uri: [types.TextEdit(place, word)]}),
    )


def _word_ends(document: Document, start: int, end: int) -> Iterator[int]:
    base = max(start - _LONGEST_WORD, 0)
    for match in _UNSPACED.finditer(document.read(base, end + _LONGEST_WORD)):
        letters = [at for at, one in enumerate(match[0]) if unicodedata.category(one)[0] in "LMN"]
        if letters and base + match.start() <= end and start <= base + match.end():
            yield base + match.start() + letters[-1] + 1
