// The page's text box, and its draft.

import { revealCursor } from "./editing/scrolling.js";
import { TextEditor } from "./editing/text-editor.js";
import { byId, keep, kept } from "./page.js";

export const box = byId("text");
export const editor = new TextEditor(box, JSON.parse(box.dataset.spacing));

/**
 * During an input event: at `start`, `removed` gave way to `inserted`. `origin` is "typed",
 * "taken", "pasted", "example", "cleared", "restored" or "history".
 */
export const { lastChange } = editor;

// By this event, every script listens to the box.
document.addEventListener("DOMContentLoaded", () => {
  const draft = kept("draft");
  if (!draft?.text || box.value) return;
  editor.replace(0, 0, draft.text, "restored");
  editor.forgetHistory();
  box.setSelectionRange(draft.start, draft.end);
  revealCursor(box);
});

function keepDraft() {
  keep("draft", { text: box.value, start: box.selectionStart, end: box.selectionEnd });
}

// A phone may discard a hidden page without another event.
document.addEventListener("visibilitychange", keepDraft);
addEventListener("pagehide", keepDraft);
