// The visitor's own words: blocking for everyone, and learning for the one who has the key.

import { box, isScripted } from "./editor.js";
import { byId, call, notify } from "./page.js";
import { ask } from "./suggestions.js";

const ENDS_SENTENCE = /(?:[.!?…]["'”’)]*\s|\n)$/;
const DONE = { add: "Added", block: "Will not suggest", forget: "Took off your list:" };

let isOwner = false;
/** The text before this place was learned or passed over, so nothing is counted twice. */
let learnedUpTo = 0;
let previousText = "";

/** The key comes after a `#`, which no server or log sees, and then leaves the address bar. */
export function identify() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (key) {
    sessionStorage.setItem("key", key);
    history.replaceState(null, "", location.pathname);
  }
  call("identify", { key: sessionStorage.getItem("key") ?? "" }, (answer) => {
    isOwner = answer.owner;
    byId("paused").checked = answer.paused;
    for (const part of document.querySelectorAll(".owner")) part.hidden = !isOwner;
    for (const part of document.querySelectorAll(".guest")) part.hidden = isOwner;
    // Enter presses the form's first submit button, even a hidden one.
    byId("word-form").querySelector("[value=add]").type = isOwner ? "submit" : "button";
  });
  ask();
}

export function learn(end = box.value.length) {
  if (isOwner && end > learnedUpTo) call("learn", { text: box.value.slice(learnedUpTo, end) });
  learnedUpTo = Math.max(learnedUpTo, end);
}

/** Pass over all the text that is in the box now. */
export function skip() {
  learnedUpTo = box.value.length;
}

box.addEventListener("input", ({ inputType = "" }) => {
  const { value: text, selectionEnd: cursor } = box;
  const growth = text.length - previousText.length;
  const editStart = cursor - Math.max(0, growth);
  if (editStart < learnedUpTo) learnedUpTo = Math.max(cursor, learnedUpTo + growth);
  const isRestored = inputType.startsWith("history") && !previousText;
  previousText = text;
  if (isRestored || inputType.startsWith("insertFrom")) skip(); // Pasted text is someone else's.
  else if (!isScripted && ENDS_SENTENCE.test(text.slice(Math.max(0, cursor - 8), cursor))) learn(cursor);
});

function change(action, word) {
  call("change_word", { action, word }, () => notify(`${DONE[action]} “${word}”.`));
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

addEventListener("hashchange", identify);
addEventListener("pagehide", () => learn());
