// The visitor's own words: blocking for everyone, and the whole list for the one who has the key.

import { box } from "./editor.js";
import { isOwner, obstacle } from "./learning.js";
import { afterPause, byId, call, notify, onSession } from "./page.js";
import { ask } from "./suggestions.js";

const UNDO_MS = 15000;
const DONE = { add: "added", block: "blocked", unblock: "unblocked", forget: "forgotten", restore: "back" };
const OPPOSITES = { block: "unblock", unblock: "block", forget: "restore" };

/** A guest's blocks live in the session, so a new session has to hear of them again. */
const guestChanges = [];
onSession(() => {
  if (isOwner() || !guestChanges.length) return;
  for (const message of guestChanges) call("change_word", message);
  ask(); // The session's first question went before them.
});

function command(name, message, onDone, onRefusal = notify) {
  if (obstacle()) return onRefusal(`That was not done. ${obstacle()}`);
  call(name, message, onDone, onRefusal);
  ask();
}

const [changed, undo] = [byId("changed"), byId("undo-change")];
const hideLater = afterPause(UNDO_MS, () => (changed.hidden = true));

function change(action, word, onDone, onRefusal) {
  const announce = () => {
    if (!isOwner()) guestChanges.push({ action, word });
    changed.hidden = false;
    changed.firstChild.textContent = `“${word}” is ${DONE[action]}.`;
    undo.hidden = !OPPOSITES[action];
    undo.value = word;
    undo.dataset.action = OPPOSITES[action];
    hideLater();
    onDone?.();
  };
  command("change_word", { action, word }, announce, onRefusal);
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-action]");
  // By the second click of a double click, another word has moved under the pointer.
  if (!button || event.detail > 1) return;
  change(button.dataset.action, button.value);
  (byId("panel-words").hidden ? box : byId("words")).focus({ preventScroll: true }); // The button goes.
});

function showRefusal(refusal) {
  byId("refusal").textContent = refusal;
  byId("refusal").hidden = !refusal;
}

byId("word-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const field = byId("word");
  const { value } = field;
  showRefusal("");
  change(event.submitter.value, value.trim(), () => field.value === value && (field.value = ""), showRefusal);
});

byId("export").addEventListener("click", () =>
  command("export", {}, (text) => {
    const href = URL.createObjectURL(new Blob([text]));
    Object.assign(document.createElement("a"), { href, download: "my-words.json" }).click();
    URL.revokeObjectURL(href);
  }),
);

byId("wipe").addEventListener("click", () => {
  if (!obstacle() && !confirm("Wipe all your words, phrases and blocks? This cannot be undone.")) return;
  changed.hidden = true;
  command("wipe", {}, () => notify("Your words are wiped."));
});
