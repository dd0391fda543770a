// Learning for the one who has the key. The page reports each change to the text, and the server
// decides what counts: see editing/draft.py.

import { box, lastChange } from "./editor.js";
import { byId, call, isConnected, keep, kept, notify, onSession, setText } from "./page.js";
import { ask } from "./suggestions.js";

const MAX_TEXT = Number(byId("word-notices").dataset.maxText);
const RETRY_MS = 1000;
const OFFLINE = "Nothing is being saved while the server is out of reach.";
const RESTARTED = "Nothing is being saved: the app has restarted. Open the new link that it printed.";
const TOO_LONG = `Nothing more is learned from a text of over ${MAX_TEXT.toLocaleString("en")} characters.`;
const ORIGINS = { typed: "typed", taken: "typed", cleared: "finished", example: "finished" };

const pause = byId("paused");
const newName = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** It is stored only while the page is away, so that a copy of this tab gets a draft of its own. */
let draft = kept("draftName") ?? newName();
addEventListener("pageshow", () => keep("draftName", null));
addEventListener("pagehide", () => keep("draftName", draft));

let key = kept("key");
let isStale = false;
/** Whether the server has the text, so that a change to it can be sent alone. */
let isFollowed = false;
let isPaused = false;
let fault = "";

/** It stays true when the server is gone, so that the page can say that nothing is saved. */
export const isOwner = () => kept("key") !== null;

/** Return why the owner's words are out of reach, if they are. */
export function obstacle() {
  return !isConnected ? OFFLINE : isStale ? RESTARTED : "";
}

function show() {
  const sign = isOwner() && (obstacle() || (box.value.length > MAX_TEXT ? TOO_LONG : fault));
  setText(byId("not-saving"), sign || "");
  byId("not-saving").hidden = !sign;
  pause.checked = isPaused;
  pause.indeterminate = pause.disabled = Boolean(obstacle());
  for (const part of document.querySelectorAll(".owner")) part.hidden = !isOwner();
  for (const part of document.querySelectorAll(".guest")) part.hidden = isOwner();
  // Enter presses the form's first submit button, even a hidden one.
  byId("word-form").querySelector("[value=add]").type = isOwner() ? "submit" : "button";
}

/** The key comes after a `#`, which no server or log sees, and then leaves the address bar. */
function identify() {
  const given = new URLSearchParams(location.hash.slice(1)).get("key");
  if (given) history.replaceState(null, "", location.pathname);
  key = given ?? key;
  if (!key) return;
  isFollowed = box.value.length <= MAX_TEXT;
  const greeting = isFollowed ? { key, draft, text: box.value } : { key, draft: "", text: "" };
  const onAnswer = (isAccepted) => {
    if (isAccepted) keep("key", key);
    else key = null;
    isStale = !isAccepted && isOwner();
    show();
    ask();
  };
  call("identify", greeting, onAnswer, (refusal) => {
    fault = `Nothing is being saved. ${refusal}`;
    if (isOwner()) show();
    else notify(refusal);
    setTimeout(identify, RETRY_MS);
  });
}

box.addEventListener("input", ({ inputType }) => {
  if (!key) return;
  const { start, removed, inserted } = lastChange;
  const { length } = box.value;
  let origin = { historyUndo: "undo", historyRedo: "redo" }[inputType] ?? ORIGINS[lastChange.origin];
  if (!origin || (origin === "typed" && pause.checked)) origin = "pasted";
  if (isFollowed && isConnected && length <= MAX_TEXT) {
    call("edit", { start, end: start + removed.length, inserted, length, origin });
    return;
  }
  isFollowed = false;
  if (origin === "finished") draft = newName();
  if (isConnected && length <= MAX_TEXT) identify();
  else if (isConnected) show();
});

pause.addEventListener("change", () => {
  const paused = pause.checked;
  const onRefusal = (refusal) => {
    notify(refusal);
    show();
  };
  call("pause", { paused }, () => (pause.checked = isPaused = paused), onRefusal);
});

Shiny.addCustomMessageHandler("learning", (status) => {
  isPaused = status.paused ?? isPaused;
  fault = status.fault && `Your words are not saved yet. ${status.fault}`;
  show();
  if (status.behind) identify();
});

onSession(show);
onSession(identify);
addEventListener("hashchange", identify);
$(document).on("shiny:disconnected", show);
