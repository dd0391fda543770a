// Autocorrection: a finished word is replaced when the answer comes, while typing goes on.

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

/** Replace the word before the key that ended it, unless one of them has changed since. */
function swap(place, old, ending, word, origin) {
  if (!editor.release(place, old + ending)) return false;
  const end = place.start - ending.length;
  editor.replace(end - old.length, end, word, origin, "insertReplacementText");
  return true;
}

function correct(cursor) {
  const text = textBefore(cursor);
  const ending = text.at(-1);
  const place = editor.mark(cursor);
  const apply = ({ typed, word }) => {
    if (!swap(place, typed, ending, word, "taken")) return;
    if (latest) editor.release(latest.place);
    const moved = editor.mark(place.start + word.length - typed.length);
    latest = { typed, word, ending, state: editor.state, place: moved };
  };
  call("correct", { text, model: byId("model").value }, (found) => {
    if (!found || spared.has(found.typed.toLowerCase())) editor.release(place);
    else editor.afterComposing(() => apply(found));
  });
}

function spare({ typed }) {
  keep("spared", [...spared.add(typed.toLowerCase())]);
}

let previousState = editor.state;

box.addEventListener("input", ({ inputType, isComposing }) => {
  if (inputType === "historyUndo" && previousState === latest?.state) spare(latest);
  previousState = editor.state;
  const { origin, start, inserted } = lastChange;
  const cursor = box.selectionEnd;
  if (inputType === "insertReplacementText") {
    typedUpTo &&= cursor;
    return;
  }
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
  if (!swap(place, word, ending, typed, "typed")) return;
  event.preventDefault();
  spare(latest);
});
