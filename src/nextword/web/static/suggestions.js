// The suggestion bar: asking at every change, and taking only a word that fits the text as it is.

import { box, editor } from "./editor.js";
import { afterPause, byId, call, onSession, setText } from "./page.js";

const CONTEXT_BEFORE = 2000; // More than a model reads.
const CONTEXT_AFTER = 200;
const REACTION_MS = 200; // Nobody has read a word that has been up for less.
const STALE_MS = 400;
const WHY_MS = 120; // Drawing the reasons between quick keys would delay the next words.
const SPEAK_MS = 600;
const ONE_WORD = /^[\p{L}\p{M}\p{N}'’]+(?= ?$)/u; // A double click may select the space too.
const isMac = /Mac|iP/.test(navigator.platform);
const modifier = isMac ? "Control" : "Alt"; // A Mac types characters with Option.

const bar = byId("suggestions");
/** By slot: the phrase is 0, and the words count from 1. */
const buttons = [byId("phrase"), ...bar.querySelectorAll(".suggestion")];

/** The latest question. Its `offers` are there once it is answered. */
let asked = { id: 0 };
let shown = { question: {}, offers: [], since: 0 };
/** The offers that the neural model's have just taken the place of. */
let displaced = null;
let staleTimer = null;
let pressed = null;
let tabLeaves = false;

export const textBefore = (cursor) => box.value.slice(Math.max(0, cursor - CONTEXT_BEFORE), cursor);

export function ask() {
  const { value: text, selectionStart: start, selectionEnd: end } = box;
  // A selected word is completed or corrected. Any other selection gives way to the word taken.
  const word = ONE_WORD.exec(text.slice(start, end))?.[0];
  const cursor = word ? start + word.length : end;
  const replaced = word ? "" : text.slice(start, end);
  const question = (asked = { id: asked.id + 1, text, start, end, cursor, replaced });
  const keystroke = {
    id: question.id,
    before: textBefore(cursor - replaced.length),
    after: text.slice(cursor, cursor + CONTEXT_AFTER),
    k: Number(byId("count").value),
    model: byId("model").value,
  };
  staleTimer ??= setTimeout(() => (bar.ariaBusy = true), STALE_MS);
  call("suggest", keystroke, (answer) => receive(question, answer));
}

function follow() {
  const { text, start, end } = asked;
  if (text !== box.value || start !== box.selectionStart || end !== box.selectionEnd) ask();
}

const explain = afterPause(WHY_MS, () => call("explain"));
const speak = afterPause(SPEAK_MS, () => {
  const words = shown.offers.slice(1).map((offer) => offer.word);
  byId("spoken").textContent = words.length ? `Suggestions: ${words.join(", ")}` : "No suggestions";
});

function receive(question, { words, phrase }) {
  question.offers = [phrase, ...words];
  if (question === asked) show(question);
  question.onAnswer?.();
  question.onAnswer = null;
}

function show(question) {
  const { id, offers } = question;
  const now = performance.now();
  displaced = question === shown.question && now - shown.since >= REACTION_MS ? shown.offers : null;
  shown = { question, offers, since: now };
  buttons.forEach((button, slot) => {
    const word = offers[slot]?.word ?? "";
    button.toggleAttribute("hidden", !word);
    button.style.setProperty("--letters", word.length);
    setText(button.querySelector(".word"), word);
  });
  byId("no-suggestions").toggleAttribute("hidden", offers.length > 1);
  setText(byId("no-suggestions"), "No suggestions");
  clearTimeout(staleTimer);
  staleTimer = bar.ariaBusy = null;
  bar.dataset.answers = id;
  explain();
  speak();
}

/** Return what the user sees in a slot, and the question that it answers. */
function seenIn(slot) {
  const isTooNew = displaced && performance.now() - shown.since < REACTION_MS;
  return { question: shown.question, offer: (isTooNew ? displaced : shown.offers)[slot] };
}

/** Take what was seen: at once if it answers the text as it is, or else when that answer comes. */
function take(seen) {
  follow();
  const question = asked;
  if (question.onAnswer) return;
  const place = editor.mark(question.cursor);
  const apply = () => {
    const edit = fittingOffer(seen, question)?.edit;
    if (!edit) editor.release(place);
    else editor.take(place, { ...edit, removed_before: edit.removed_before + question.replaced });
  };
  if (question.offers) apply();
  else question.onAnswer = apply;
}

function fittingOffer(seen, question) {
  if (seen.question === question) return seen.offer;
  // After a move of the cursor, the words on show are for another place, so a key means its slot.
  const hasMoved = seen.question.text === question.text && seen.question.cursor !== question.cursor;
  if (hasMoved && "slot" in seen) return question.offers[seen.slot];
  return question.offers.find((offer) => offer && offer.word === seen.offer?.word);
}

for (const [slot, button] of buttons.entries()) {
  button.setAttribute("aria-keyshortcuts", `${modifier}+${slot}`);
  button.addEventListener("pointerdown", () => (pressed = { button, ...seenIn(slot) }));
  button.addEventListener("click", (event) => {
    box.focus();
    take(event.detail && pressed?.button === button ? pressed : seenIn(slot));
    pressed = null;
  });
}

document.addEventListener("keydown", (event) => {
  const { key, shiftKey, altKey, ctrlKey, metaKey } = event;
  if (event.target !== box) {
    tabLeaves = key === "Tab"; // Someone tabbing through the page passes through the box.
    return;
  }
  if (event.isComposing || shiftKey || metaKey) return;
  const digit = /^Digit(\d)$/.exec(event.code)?.[1];
  const hasModifier = altKey !== ctrlKey && event.getModifierState(modifier);
  const isTab = key === "Tab" && !tabLeaves && !altKey && !ctrlKey;
  tabLeaves = key === "Escape";
  if (isTab || (digit && hasModifier)) {
    event.preventDefault(); // Even with nothing to take, or the next keys would land elsewhere.
    const slot = isTab ? 1 : Number(digit);
    take({ slot, ...seenIn(slot) });
  }
});

for (const type of ["input", "pointerdown"]) box.addEventListener(type, () => (tabLeaves = false));
for (const type of ["input", "keyup"]) box.addEventListener(type, follow);
document.addEventListener("selectionchange", follow);
byId("count").addEventListener("change", ask);
byId("modifier").textContent = isMac ? "Ctrl" : "Alt";
onSession(ask);
Shiny.addCustomMessageHandler("refined", (answer) => {
  if (answer.id === asked.id) receive(asked, answer);
});
