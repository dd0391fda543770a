// The visitor's own words: blocking for everyone, and learning for the one who has the key.

import { box, lastChange } from "./editor.js";
import { byId, call, notify, onSession } from "./page.js";
import { ask } from "./suggestions.js";

const WORD_CHARACTER = /[\p{L}\p{M}\p{N}'’]/u;
const ENDS_SENTENCE = /(?:[.!?…]["'”’)]*\s|\n)$/;
const DONE = { add: "is added", block: "is blocked", forget: "is off your list" };

/** A guest's blocks live in the session, so a new session has to hear of them again. */
const guestChanges = [];
let isOwner = false;
/** The text before this place was learned or passed over, so nothing is counted twice. */
let learnedUpTo = 0;
let previousText = "";

/** The key comes after a `#`, which no server or log sees, and then leaves the address bar. */
function identify() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (key) {
    sessionStorage.setItem("key", key);
    history.replaceState(null, "", location.pathname);
  }
  for (const message of guestChanges) call("change_word", message);
  call("identify", { key: sessionStorage.getItem("key") ?? "" }, (answer) => {
    if (isOwner && !answer.owner) notify("Learning is off. Open the link that the app printed.");
    isOwner = answer.owner;
    byId("paused").checked = answer.paused;
    for (const part of document.querySelectorAll(".owner")) part.hidden = !isOwner;
    for (const part of document.querySelectorAll(".guest")) part.hidden = isOwner;
    // Enter presses the form's first submit button, even a hidden one.
    byId("word-form").querySelector("[value=add]").type = isOwner ? "submit" : "button";
  });
  ask();
}

function learn(text = box.value, end = text.length) {
  let start = learnedUpTo;
  // A word that has grown since is learned whole, not by its ending.
  while (start > 0 && WORD_CHARACTER.test(text.charAt(start))) start -= 1;
  if (isOwner && end > learnedUpTo) call("learn", { text: text.slice(start, end) });
  learnedUpTo = Math.max(learnedUpTo, end);
}

/** Pass over all the text that is in the box now. */
function skip() {
  learnedUpTo = box.value.length;
}

box.addEventListener("input", () => {
  const { origin } = lastChange;
  const startsOver = origin === "cleared" || origin === "example";
  if (startsOver) learn(previousText);
  const { value: text, selectionEnd: cursor } = box;
  const growth = text.length - previousText.length;
  const editStart = cursor - Math.max(0, growth);
  if (editStart < learnedUpTo) learnedUpTo = Math.max(cursor, learnedUpTo + growth);
  const isRestored = origin === "restored" || (origin === "history" && !previousText);
  previousText = text;
  if (isRestored || startsOver || origin === "pasted") skip(); // Pasted text is someone else's.
  else if (origin !== "taken" && ENDS_SENTENCE.test(text.slice(Math.max(0, cursor - 8), cursor))) learn(text, cursor);
});

function change(action, word) {
  call("change_word", { action, word }, () => {
    notify(`“${word}” ${DONE[action]}.`);
    if (!isOwner) guestChanges.push({ action, word });
  });
  ask();
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-action]");
  if (!button) return;
  change(button.dataset.action, button.value);
  (button.closest("#words") ?? box).focus(); // The button is about to be redrawn.
});

byId("word-form").addEventListener("submit", (event) => {
  event.preventDefault();
  change(event.submitter.value, byId("word").value.trim());
  byId("word").value = "";
});

byId("paused").addEventListener("change", () => {
  skip();
  call("pause", { paused: byId("paused").checked });
});

byId("export").addEventListener("click", () =>
  call("export", {}, (text) => {
    const href = URL.createObjectURL(new Blob([text]));
    Object.assign(document.createElement("a"), { href, download: "my-words.json" }).click();
    URL.revokeObjectURL(href);
  }),
);

byId("wipe").addEventListener("click", () => {
  if (!confirm("Wipe all your words, phrases and blocks? This cannot be undone.")) return;
  skip();
  call("wipe", {}, () => notify("Your words are wiped."));
  ask();
});

onSession(identify);
byId("copy").addEventListener("click", () => learn());
addEventListener("hashchange", () => isOwner || identify());
addEventListener("pagehide", () => learn());
