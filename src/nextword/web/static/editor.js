// Changing the text: through the browser's own commands, so that its undo keeps working.

import { byId } from "./page.js";

export const box = byId("text");

export const WORD_CHARACTER = /[\p{L}\p{M}\p{N}'’]/u;
const CLINGS_LEFT = /^[.,;:!?…)\]}%'’”]$/;

/** The text and cursor just after a taken word, while its space may still give way. */
let spaced = null;

/** Whether an input event comes from a script here, and not from a key. */
export let isScripted = false;

/** During an input event, `origin` says where the change came from. */
export const lastChange = { origin: "typed" };

box.addEventListener("input", ({ inputType = "insertFromPaste" }) => {
  if (isScripted) return;
  const isPasted = /^insertFrom(Paste|Drop|Yank)/.test(inputType);
  lastChange.origin = inputType.startsWith("history") ? "history" : isPasted ? "pasted" : "typed";
});

export function replace(start, end, text, origin) {
  lastChange.origin = origin;
  box.focus();
  box.setSelectionRange(start, end);
  spaced = null;
  isScripted = true;
  if (text || start < end) document.execCommand(text ? "insertText" : "delete", false, text);
  isScripted = false;
}

/** Apply an edit from the server to the cursor, or the selection, that it was made for. */
export function apply({ back, forward, insert }) {
  replace(box.selectionStart - back, box.selectionEnd + forward, insert, "taken");
  if (insert.endsWith(" ")) spaced = { text: box.value, cursor: box.selectionStart };
}

function closesQuote(key, before) {
  return key === '"' && before.slice(before.lastIndexOf("\n") + 1).split('"').length % 2 === 0;
}

// Undo selects what it brings back, and the next key would wipe that out.
box.addEventListener("input", ({ inputType }) => {
  if (inputType === "historyUndo") box.selectionStart = box.selectionEnd;
});

box.addEventListener("beforeinput", (event) => {
  const cursor = box.selectionStart;
  const isAfterWord = spaced?.text === box.value && spaced.cursor === cursor;
  spaced = null;
  if (!isAfterWord || cursor !== box.selectionEnd || !event.cancelable) return;
  const key = { insertLineBreak: "\n", insertText: event.data }[event.inputType] ?? "";
  if (key === " ") {
    event.preventDefault(); // Typed out of habit: the word brought its own.
  } else if (key === "\n" || CLINGS_LEFT.test(key) || closesQuote(key, box.value.slice(0, cursor))) {
    const keepsApart = key !== "\n" && /\S/.test(box.value.charAt(cursor));
    event.preventDefault();
    box.setSelectionRange(cursor - 1, cursor);
    document.execCommand("insertText", false, keepsApart ? `${key} ` : key);
  }
});
