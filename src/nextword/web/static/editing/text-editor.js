// Editing a textarea: taking a suggestion, spacing, and undo. Nothing in this folder knows the page
// or the server. Every change fires one input event, during which `lastChange` describes it.

import { History } from "./history.js";
import { revealCursor } from "./scrolling.js";
import { Spacing } from "./spacing.js";

export class TextEditor {
  /** `origin` is "typed", "taken", "pasted", "history", or what a caller of `replace` gave. */
  lastChange = { origin: "typed", start: 0, removed: "", inserted: "" };
  /** The text and selection after the last change. Undo and redo return to the same objects. */
  state;

  #box;
  #spacing;
  #history = new History();
  #places = new Set();
  /** "insert" or "delete" while the user keeps doing that at one place. */
  #run = null;
  #isComposing = false;

  /** Make it before anything else listens to the box. It listens until `signal` is aborted. */
  constructor(box, spacingPatterns, signal) {
    this.#box = box;
    this.#spacing = new Spacing(spacingPatterns);
    this.state = this.#read();
    const listen = (type, listener) => box.addEventListener(type, listener, { signal });
    listen("keydown", (event) => this.#travelFor(event, shortcut(event)));
    listen("beforeinput", (event) => {
      this.#travelFor(event, event.inputType);
      this.#noteSelection();
    });
    listen("input", (event) => event instanceof ScriptedInput || this.#accept(event));
    listen("compositionend", () => (this.#isComposing = false));
  }

  /** Replace a range as an undo step of its own. A selection outside the range is kept. */
  replace(start, end, text, origin, inputType = "insertText") {
    this.#noteSelection();
    this.#interrupt();
    this.#history.record(this.state);
    this.#announce(origin, inputType, this.#splice(start, end, text));
  }

  /**
   * Return a place that follows the text as it changes, for an edit that is not known yet.
   * It grows to hold what is typed at it.
   */
  mark(position) {
    const place = { start: position, end: position };
    this.#places.add(place);
    return place;
  }

  /** Stop following a place. Tell whether it still exists, straight after `text`. */
  release(place, text = "") {
    return this.#places.delete(place) && this.#box.value.endsWith(text, place.start);
  }

  /** Take a suggestion at a marked place, by an `Edit` of editing/taking.py. */
  take(place, { removed_before: before, removed_after: after, inserted }) {
    const box = this.#box;
    if (!this.release(place, before) || !box.value.startsWith(after, place.end)) return;
    const start = place.start - before.length;
    const isAtCursor = box.selectionStart <= place.end && place.end <= box.selectionEnd;
    const mend = (...range) =>
      this.#announce("taken", "insertReplacementText", this.#splice(...range));
    // Keys typed since the choice stay between the word and the text that followed it.
    const isLate = place.end > place.start;
    this.replace(start, place.start + (isLate ? 0 : after.length), inserted, "taken");
    const restAt = start + inserted.length + place.end - place.start;
    if (isLate && after.trim()) mend(restAt, restAt + after.trimEnd().length, "");
    if (isAtCursor && inserted.endsWith(" ")) {
      this.#spacing.watch(start + inserted.length - 1);
      this.#spacing.adjust(box, mend);
    }
  }

  /** Run `action` once no word is being composed: an input method may double one that is moved. */
  afterComposing(action) {
    if (!this.#isComposing) action();
    else this.#box.addEventListener("compositionend", () => setTimeout(action), { once: true });
  }

  undo() {
    this.#restore(this.#history.undo(this.state), "historyUndo");
  }

  redo() {
    this.#restore(this.#history.redo(this.state), "historyRedo");
  }

  forgetHistory() {
    this.#history = new History();
  }

  #travelFor(event, inputType) {
    if (!inputType.startsWith("history")) return;
    event.preventDefault();
    if (inputType === "historyUndo") this.undo();
    else this.redo();
  }

  #restore(state, inputType) {
    if (!state) return;
    this.#interrupt();
    const change = difference(this.state, state);
    this.#splice(change.start, change.start + change.removed.length, change.inserted);
    this.#box.setSelectionRange(state.start, state.end);
    this.#announce("history", inputType, change, state);
  }

  /** Take note of a change that the browser has made. */
  #accept({ inputType = "", isComposing }) {
    const isPasted = !inputType || /^insertFrom(Paste|Drop|Yank)/.test(inputType);
    const run = isPasted ? null : /^(insert|delete)/.exec(inputType)?.[0];
    if (run !== "insert") this.#spacing.forget();
    this.#isComposing = isComposing;
    if (!isComposing) this.#spacing.adjust(this.#box, (...range) => this.#splice(...range));
    const state = this.#read();
    const change = difference(this.state, state);
    const { start, removed, inserted } = change;
    const startsWord = !removed && /^\s\S/.test(state.text.charAt(start - 1) + inserted);
    if (!run || run !== this.#run || startsWord) this.#history.record(this.state);
    this.#run = run;
    this.#settle(run ? "typed" : isPasted ? "pasted" : "history", change, state);
  }

  #read() {
    const { value: text, selectionStart: start, selectionEnd: end } = this.#box;
    return { text, start, end };
  }

  #noteSelection() {
    const { selectionStart: start, selectionEnd: end } = this.#box;
    if (start !== this.state.start || end !== this.state.end) this.#interrupt();
    Object.assign(this.state, { start, end });
  }

  #interrupt() {
    this.#run = null;
    this.#isComposing = false;
    this.#spacing.forget();
  }

  #splice(start, end, inserted) {
    const box = this.#box;
    const removed = box.value.slice(start, end);
    const growth = inserted.length - removed.length;
    const moved = (position) => (position < start ? position : Math.max(position, end) + growth);
    const selection = [box.selectionStart, box.selectionEnd].map(moved);
    box.setRangeText(inserted, start, end);
    box.setSelectionRange(...selection);
    return { start, removed, inserted };
  }

  #announce(origin, inputType, change, state = this.#read()) {
    this.#settle(origin, change, state);
    this.#box.dispatchEvent(new ScriptedInput("input", { inputType, bubbles: true }));
    revealCursor(this.#box);
  }

  #settle(origin, change, state) {
    Object.assign(this.lastChange, change, { origin });
    this.state = state;
    const end = change.start + change.removed.length;
    const growth = change.inserted.length - change.removed.length;
    for (const place of this.#places) {
      if (change.start > place.end) continue;
      if (change.start >= place.start) place.end = Math.max(place.end, end) + growth;
      else if (end >= place.start) this.#places.delete(place);
      else Object.assign(place, { start: place.start + growth, end: place.end + growth });
    }
  }
}

class ScriptedInput extends InputEvent {}

/** Return the `inputType` that a key stands for, if it is undo or redo. */
function shortcut({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
  if (!(ctrlKey || metaKey) || altKey) return "";
  // Layouts without Latin letters keep the shortcuts at their usual places.
  const letter = /^[ -~]$/.test(key) ? key.toUpperCase() : code.replace("Key", "");
  if (letter === "Z") return shiftKey ? "historyRedo" : "historyUndo";
  return letter === "Y" && ctrlKey ? "historyRedo" : "";
}

/** Return the one replacement that leads from state to state. The selections settle any doubt. */
function difference(old, now) {
  let start = 0;
  let tail = 0;
  const longestTail = Math.min(old.text.length - old.end, now.text.length - now.end);
  while (tail < longestTail && old.text.at(-1 - tail) === now.text.at(-1 - tail)) tail += 1;
  const latestStart = Math.min(old.start, now.start);
  while (start < latestStart && old.text[start] === now.text[start]) start += 1;
  const middle = ({ text }) => text.slice(start, text.length - tail);
  return { start, removed: middle(old), inserted: middle(now) };
}
