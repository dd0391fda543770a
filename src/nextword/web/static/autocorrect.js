// Autocorrection: a finished word is replaced when the answer comes, wherever the cursor is by then.

import { box, editor, lastChange } from "./editor.js";
import { byId, call, isConnected, keep, kept } from "./page.js";
import { textBefore } from "./suggestions.js";

const FINISHED_WORD = /[\p{L}\p{M}][\s.,;:!?…)"”]$/u;
const WORD_CHARACTER = /[\p{L}\p{M}\p{N}]/u;

/** The words whose correction the user undid. */
const spared = new Set(kept("spared"));
/** The last correction: the typed word, the right one, and a place after the key that ended it. */
let latest = null;
/** Where the last typed key left the cursor. Only a typed word is corrected. */
let typedUpTo = null;

function correct(cursor) {
  const text = textBefore(cursor);
  const place = editor.mark(cursor);
  call("correct", { text, model: byId("model").value }, (correction) => {
    const { typed = "", word } = correction ?? {};
    const ending = text.at(-1);
    if (!editor.release(place, typed + ending) || !word || spared.has(typed.toLowerCase())) return;
    const start = place.start - 1 - typed.length;
    editor.replace(start, place.start - 1, word, "taken", "insertReplacementText");
    if (latest) editor.release(latest.place);
    latest = { typed, word, ending, state: editor.state, place: editor.mark(start + word.length + 1) };
  });
}

function spare({ typed }) {
  keep("spared", [...spared.add(typed.toLowerCase())]);
}

let previousState = editor.state;

box.addEventListener("input", ({ inputType, isComposing }) => {
  if (inputType === "historyUndo" && previousState === latest?.state) spare(latest);
  previousState = editor.state;
  if (inputType === "insertReplacementText") return;
  const { origin, start, inserted } = lastChange;
  const cursor = box.selectionEnd;
  const goesOn = typedUpTo !== null && start <= typedUpTo && typedUpTo < cursor;
  typedUpTo = origin === "typed" ? cursor : null;
  const isOn = byId("autocorrect").checked && isConnected;
  if (!isOn || origin !== "typed" || !inserted || isComposing) return;
  const endsWord = FINISHED_WORD.test(box.value.slice(Math.max(0, cursor - 3), cursor));
  if (goesOn && endsWord && !WORD_CHARACTER.test(box.value.charAt(cursor))) correct(cursor);
});

// Backspace, straight after a correction, brings back the word as it was typed.
box.addEventListener("beforeinput", (event) => {
  const { typed, word, ending, place } = latest ?? {};
  const isAtPlace = box.selectionStart === place?.start && box.selectionEnd === place.start;
  if (event.inputType !== "deleteContentBackward" || !event.cancelable || !isAtPlace) return;
  if (!editor.release(place, word + ending)) return;
  event.preventDefault();
  spare(latest);
  editor.replace(place.start - 1 - word.length, place.start - 1, typed, "typed", "insertReplacementText");
});
