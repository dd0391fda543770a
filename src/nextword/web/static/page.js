// What the other scripts share: the line to the server, and short notices.

const NOTICE_MS = 4000;

export const byId = (id) => document.getElementById(id);

/** Setting the same text again would cost a layout. */
export function setText(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}

export let isConnected = false;

/** Call a handler of the Shiny session. While there is no session, do nothing. */
export function call(name, message = {}, onAnswer = () => {}) {
  if (isConnected) Shiny.shinyapp.makeRequest(name, [message], onAnswer, notify);
}

const starters = [];

/** Run `start` for every new session: the first, and each one after a lost connection. */
export function onSession(start) {
  starters.push(start);
}

Shiny.addCustomMessageHandler("ready", (_) => {
  isConnected = byId("offline").hidden = true;
  for (const start of starters) start();
});
$(document).on("shiny:disconnected", () => (isConnected = byId("offline").hidden = false));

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
