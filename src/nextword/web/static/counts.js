// Words taken, hit rate and keystrokes saved, and the visitor's rating: all for the model in use.

import { box, editor, lastChange } from "./editor.js";
import { afterPause, byId, call, keep, kept, onSession, setText } from "./page.js";

const SEND_MS = 250;
/** It starts with a letter: a number is never suggested, so it is no hit and no miss. */
const WORD = /(?<![\p{L}\p{M}\p{N}])\p{L}[\p{L}\p{M}\p{N}]*(?:['’]\p{L}+)*/gu;
const [OWN, TAKEN, FOREIGN] = "ot-";

const stars = document.getElementsByName("rating");
/** By model: a visit's random label, its counts and its rating. */
const visits = kept("visits") ?? {};
let model;
/**
 * `marks` has a letter for each character of the text: TAKEN ends a taken word, and FOREIGN is
 * neither typed nor taken. `words` and `taken` count the words that have left the text.
 */
let tally;
/** By state of the editor, so that undo and redo bring the counts back. */
let tallies;

/** Start counting for the chosen model, from where its counts stood. */
export function countFor(name) {
  if (model) send();
  model = name;
  const label = crypto.getRandomValues(new Uint32Array(1))[0].toString(16).padStart(8, "0");
  const zero = { words: 0, taken: 0, keystrokes: 0, saved: 0 };
  const { counts, rating } = (visits[model] ??= { label, counts: zero, rating: null });
  tally = { ...counts, marks: FOREIGN.repeat(box.value.length) };
  tallies = new WeakMap([[editor.state, tally]]);
  for (const star of stars) star.checked = star.value === `${rating}`;
  display();
}

function send() {
  const visit = visits[model];
  const { label, counts, rating } = visit;
  const report = { visit: label, model, ...counts, rating };
  const text = JSON.stringify(report);
  keep("visits", visits);
  const isUnused = !counts.keystrokes && !rating;
  if (!byId("feedback") || isUnused || visit.sent === text) return;
  call("count", report, () => {
    visit.sent = text;
    keep("visits", visits);
  });
}

const sendSoon = afterPause(SEND_MS, send);

/** Return a tally with the words of a text added. A typed word at its end may be unfinished. */
function withWords(counts, text, marks, isFinished) {
  let { words, taken } = counts;
  for (const { 0: word, index } of text.matchAll(WORD)) {
    const own = marks.slice(index, index + word.length);
    const isOpen = !isFinished && index + word.length === text.length;
    if (own.includes(TAKEN)) taken += 1;
    if (own.includes(TAKEN) || (own.endsWith(OWN) && !isOpen)) words += 1;
  }
  return { ...counts, words, taken };
}

function display() {
  const { words, taken, keystrokes } = withWords(tally, box.value, tally.marks, false);
  const saved = Math.max(0, tally.saved);
  visits[model].counts = { words, taken, keystrokes, saved };
  const percent = (part, whole) => `${Math.round((100 * part) / whole)}%`;
  setText(byId("taken"), taken);
  setText(byId("hit-rate"), words ? percent(taken, words) : "–");
  setText(byId("saved"), saved);
  setText(byId("saved-share"), saved ? percent(saved, saved + keystrokes) : "");
}

/** Return the tally after a change. Keys save the characters that they add, less themselves. */
function counted({ origin, start, removed, inserted }, { inputType, isComposing }) {
  const end = start + removed.length;
  const gone = tally.marks.slice(start, end);
  const isOwn = origin === "typed" || origin === "taken";
  const isKey = isOwn && inputType !== "insertReplacementText";
  const isTaken = isKey && origin === "taken";
  // Text that is cleared, cut or written over has served its purpose, and keeps its counts.
  const isPutAway = !isOwn || /\S\s+\S/.test(removed);
  const next = isPutAway ? withWords(tally, removed, gone, true) : { ...tally };

  const marks = [...(isOwn ? OWN : FOREIGN).repeat(inserted.length)];
  for (const { 0: word, index } of isTaken ? inserted.matchAll(WORD) : []) {
    marks[index + word.length - 1] = TAKEN;
  }
  next.marks = tally.marks.slice(0, start) + marks.join("") + tally.marks.slice(end);

  const lost = isTaken ? removed : gone.replaceAll(FOREIGN, "");
  const growth = [...inserted].length - (isPutAway ? 0 : [...lost].length);
  // An input method may add a whole word at once, or only confirm one; neither saves anything.
  const keys = isTaken ? 1 : isKey ? Math.max(growth, isComposing && !growth ? 0 : 1) : 0;
  next.keystrokes += keys;
  if (isOwn) next.saved += growth - keys;
  return next;
}

box.addEventListener("input", (event) => {
  tally = tallies.get(editor.state) ?? counted(lastChange, event);
  tallies.set(editor.state, tally);
  display();
  sendSoon();
});

byId("feedback")?.addEventListener("change", (event) => {
  visits[model].rating = Number(event.target.value);
  send();
});
onSession(send);
addEventListener("pagehide", send);
