// A bar of suggestions for a textarea. Tab takes the first, and Alt with a digit (Ctrl on a Mac)
// takes that one. Escape, then Tab, leaves the box.

import { TextEditor } from "./editing/text-editor.js";
import { editFor } from "./taking.js";

const MODIFIER = /Mac|iP/.test(globalThis.navigator?.platform) ? "Control" : "Alt";

/** `bar` is the element to put the `k` buttons in. By default a new one follows the box. */
export function showSuggestions(box, predictor, spacing, { k = 3, bar } = {}) {
  if (typeof box?.setRangeText !== "function") throw new TypeError("attach needs a textarea.");
  const stopping = new AbortController();
  const listen = (target, type, listener) =>
    target.addEventListener(type, listener, { signal: stopping.signal });
  const editor = new TextEditor(box, spacing, stopping.signal);
  const group = Object.assign(document.createElement("div"), { className: "nextword" });
  Object.assign(group, { role: "group", ariaLabel: "Suggestions" });
  if (bar) bar.append(group);
  else box.after(group);

  let asked = {};
  let tabLeaves = false;

  function ask() {
    const { value: text, selectionStart: start, selectionEnd: end } = box;
    if (text === asked.text && start === asked.start && end === asked.end) return asked;
    const answer = predictor.suggest(text.slice(0, start), k);
    const question = (asked = { text, start, end, answer });
    answer.then((words) => question === asked && show(words));
    return question;
  }

  function show(words) {
    buttons.forEach((button, slot) => {
      button.textContent = words[slot]?.word ?? "";
      button.hidden = !words[slot];
    });
  }

  async function take(slot) {
    const { text, start, end, answer } = ask();
    const place = editor.mark(end);
    const suggestion = (await answer)[slot];
    if (!suggestion) return editor.release(place);
    const edit = editFor(text.slice(0, start), suggestion, text.slice(end), spacing);
    editor.take(place, { ...edit, removed_before: edit.removed_before + text.slice(start, end) });
  }

  const buttons = Array.from({ length: k }, (_, slot) => {
    const button = Object.assign(document.createElement("button"), { type: "button", hidden: true });
    button.setAttribute("aria-keyshortcuts", `${MODIFIER}+${slot + 1}`);
    listen(button, "mousedown", (event) => event.preventDefault()); // A phone's keyboard stays up.
    listen(button, "click", () => (box.focus(), take(slot)));
    return group.appendChild(button);
  });

  listen(box, "keydown", (event) => {
    const { key, code, altKey, ctrlKey } = event;
    if (event.isComposing || event.shiftKey || event.metaKey || box.readOnly) return;
    const digit = altKey !== ctrlKey && event.getModifierState(MODIFIER) && /^Digit(\d)$/.exec(code);
    const isTab = key === "Tab" && !tabLeaves && !altKey && !ctrlKey;
    tabLeaves = key === "Escape";
    if (!isTab && !digit) return;
    event.preventDefault();
    take(isTab ? 0 : digit[1] - 1);
  });
  // Someone tabbing through the page passes through the box.
  listen(document, "keydown", ({ target, key }) => target === box || (tabLeaves = key === "Tab"));
  for (const type of ["input", "pointerdown"]) listen(box, type, () => (tabLeaves = false));
  for (const type of ["input", "keyup", "focus"]) listen(box, type, ask);
  listen(document, "selectionchange", ask);
  ask();
  return () => (stopping.abort(), group.remove());
}
