// The suggestion bar: asking at every change, and taking only a word that fits the text as it is.

import { countTaken } from "./counts.js";
import { apply, box } from "./editor.js";
import { afterPause, byId, call, setText } from "./page.js";

const CONTEXT = 2000; // More than a model reads.
const REACTION_MS = 200; // Nobody has read a word that has been up for less.
const WHY_MS = 120; // Drawing the reasons between quick keys would delay the next words.
const SPEAK_MS = 600;
const isMac = /Mac|iP/.test(navigator.platform);
const modifier = isMac ? "Control" : "Alt"; // A Mac types characters with Option.

const bar = byId("suggestions");
/** By slot: the phrase is 0, and the words count from 1. */
const buttons = [byId("phrase"), ...bar.querySelectorAll(".suggestion")];

let asked = { id: 0 };
let shown = { id: -1, offers: [], since: 0 };
/** The offers that the neural model's have just taken the place of. */
let displaced = null;
/** An offer chosen before the answer for the latest key came. */
let wanted = null;
let pressed = null;
let tabLeaves = false;

function isAsked() {
  const { text, start, end } = asked;
  return text === box.value && start === box.selectionStart && end === box.selectionEnd;
}

export function ask() {
  const { value: text, selectionStart: start, selectionEnd: end } = box;
  asked = { id: asked.id + 1, text, start, end };
  wanted = null;
  const keystroke = {
    id: asked.id,
    before: text.slice(Math.max(0, start - CONTEXT), start),
    after: text.slice(end, end + 2),
    k: Number(byId("count").value),
    model: byId("model").value,
  };
  call("suggest", keystroke, show);
}

function follow() {
  if (!isAsked()) ask();
}

const explain = afterPause(WHY_MS, () => call("explain"));
const speak = afterPause(SPEAK_MS, () => {
  const words = shown.offers.slice(1).map((offer) => offer.word);
  byId("spoken").textContent = words.length ? `Suggestions: ${words.join(", ")}` : "No suggestions";
});

function show({ id, words, phrase }) {
  if (id !== asked.id) return;
  const now = performance.now();
  displaced = id === shown.id && now - shown.since >= REACTION_MS ? shown.offers : null;
  shown = { id, offers: [phrase, ...words], since: now };
  buttons.forEach((button, slot) => {
    button.toggleAttribute("hidden", !shown.offers[slot]);
    setText(button.querySelector(".word"), shown.offers[slot]?.word ?? "");
  });
  byId("no-suggestions").toggleAttribute("hidden", words.length > 0);
  setText(byId("no-suggestions"), "No suggestions");
  bar.dataset.answers = id;
  explain();
  speak();
  const stillOffered = wanted && shown.offers.find((offer) => offer?.word === wanted.word);
  wanted = null;
  if (stillOffered) take({ id, offer: stillOffered });
}

/** Return what the user sees in a slot, and the question that it answers. */
function seenIn(slot) {
  const isTooNew = displaced && performance.now() - shown.since < REACTION_MS;
  return { id: shown.id, offer: (isTooNew ? displaced : shown.offers)[slot] };
}

function take({ id, offer }) {
  if (!offer) return;
  follow();
  if (id === asked.id) {
    apply(offer);
    countTaken(offer);
  } else if (shown.id === asked.id) {
    take({ id: shown.id, offer: shown.offers.find((other) => other?.word === offer.word) });
  } else {
    wanted = offer;
  }
}

for (const [slot, button] of buttons.entries()) {
  button.setAttribute("aria-keyshortcuts", `${modifier}+${slot}`);
  button.addEventListener("pointerdown", () => (pressed = { button, ...seenIn(slot) }));
  // The box keeps the focus, and so a phone keeps its keyboard up.
  button.addEventListener("mousedown", (event) => event.preventDefault());
  button.addEventListener("click", (event) => {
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
  const seen = isTab ? seenIn(1) : digit && hasModifier ? seenIn(Number(digit)) : null;
  tabLeaves = key === "Escape";
  if (seen?.offer && byId("offline").hidden) {
    event.preventDefault();
    take(seen);
  }
});

for (const type of ["input", "pointerdown"]) box.addEventListener(type, () => (tabLeaves = false));
box.addEventListener("input", follow);
document.addEventListener("selectionchange", follow);
byId("count").addEventListener("change", ask);
byId("modifier").textContent = isMac ? "Ctrl" : "Alt";
Shiny.addCustomMessageHandler("refined", show);
