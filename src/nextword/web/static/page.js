// What the other scripts share: the line to the server, the tab's storage, and short notices.

const NOTICE_MS = 4000;
const SILENCE_MS = 2000;

export const byId = (id) => document.getElementById(id);

/** Setting the same text again would cost a layout. */
export function setText(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}

/** Keep a value for this tab alone, through a reload and Back. */
export const keep = (name, value) => sessionStorage.setItem(name, JSON.stringify(value));
export const kept = (name) => JSON.parse(sessionStorage.getItem(name));

export let isConnected = false;
let unanswered = 0;
let silence;

/** Show the notice if the server is gone, or once it has owed an answer for too long. */
function watchServer() {
  const notice = byId("offline");
  clearTimeout(silence);
  notice.toggleAttribute("hidden", isConnected);
  if (unanswered) silence = setTimeout(() => (notice.hidden = false), SILENCE_MS);
}

/** Call a handler of the Shiny session. While there is no session, do nothing. */
export function call(name, message = {}, onAnswer = () => {}, onRefusal = notify) {
  if (!isConnected) return;
  const counted = (handle) => (answer) => {
    unanswered = Math.max(0, unanswered - 1);
    watchServer();
    handle(answer);
  };
  Shiny.shinyapp.makeRequest(name, [message], counted(onAnswer), counted(onRefusal));
  if (++unanswered === 1) watchServer();
}

const starters = [];

/** Run `start` for every new session: the first, and each one after a lost connection. */
export function onSession(start) {
  starters.push(start);
}

function setConnected(connected) {
  isConnected = connected;
  unanswered = 0;
  watchServer();
}

Shiny.addCustomMessageHandler("ready", (_) => {
  setConnected(true);
  for (const start of starters) start();
});
$(document).on("shiny:disconnected", () => setConnected(false));

/** Return a function that runs `action` once calls to it have paused. */
export function afterPause(milliseconds, action) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}

const clearNotice = afterPause(NOTICE_MS, () => (byId("notice").textContent = ""));

export function notify(message) {
  byId("notice").textContent = message;
  clearNotice();
}
