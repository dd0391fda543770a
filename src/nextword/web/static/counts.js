// Words taken, hit rate and keystrokes saved, and the visitor's rating.

import { box, isScripted, WORD_CHARACTER } from "./editor.js";
import { afterPause, byId, call, setText } from "./page.js";

const SEND_MS = 250;

let counts = { words: 0, taken: 0, keystrokes: 0, saved: 0 };
/** The counts before the last word was taken, until the text changes again. */
let beforeTaking = null;
let isInWord = false;
let rating = null;
let reported = { ...counts };
let earlier = reported;

function send() {
  if (!byId("feedback")) return;
  const sent = { ...counts };
  const since = Object.keys(sent).map((name) => [name, Math.max(0, sent[name] - earlier[name])]);
  call("count", { ...Object.fromEntries(since), rating }, () => (reported = sent));
}

/** The server wrote a lost session's counts down as a visit, so they are not sent again. */
export function startVisit() {
  earlier = reported;
}

const sendSoon = afterPause(SEND_MS, send);

function display() {
  const { words, taken, keystrokes, saved } = counts;
  const percent = (part, whole) => `${Math.round((100 * part) / whole)}%`;
  setText(byId("taken"), taken);
  setText(byId("hit-rate"), words ? percent(taken, words) : "–");
  setText(byId("saved"), saved);
  setText(byId("saved-share"), saved ? percent(saved, saved + keystrokes) : "");
  sendSoon();
}

export function countTaken({ word, back, forward, insert }) {
  const words = word.split(" ").length;
  beforeTaking = { ...counts };
  counts.words += words;
  counts.taken += words;
  counts.keystrokes += 1;
  counts.saved += Math.max(0, insert.length - back - forward - 1);
  display();
}

box.addEventListener("input", ({ inputType = "" }) => {
  const isKey = !isScripted && /^(insert(Text|Line|Para|Comp)|deleteContent)/.test(inputType);
  const wasInWord = isInWord;
  isInWord = isKey && WORD_CHARACTER.test(box.value.charAt(box.selectionStart - 1));
  if (inputType === "historyUndo" && beforeTaking) counts = beforeTaking;
  beforeTaking = null;
  if (isKey) counts.keystrokes += 1;
  if (isKey && wasInWord && !isInWord && inputType.startsWith("insert")) counts.words += 1;
  display();
});

byId("feedback")?.addEventListener("change", (event) => {
  rating = Number(event.target.value);
  send();
});
addEventListener("pagehide", send);
