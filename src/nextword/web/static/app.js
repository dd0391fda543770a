// The tabs, the model switch and the editor's buttons.

import { startVisit } from "./counts.js";
import { box, replace } from "./editor.js";
import { byId, notify, onSession } from "./page.js";
import { ask } from "./suggestions.js";

const tabs = [...document.querySelectorAll("[role=tab]")];

function select(chosen) {
  for (const tab of tabs) {
    tab.ariaSelected = tab === chosen;
    tab.tabIndex = tab === chosen ? 0 : -1;
    byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
  chosen.focus();
}

for (const [place, tab] of tabs.entries()) {
  tab.addEventListener("click", () => select(tab));
  tab.addEventListener("keydown", ({ key }) => {
    const next = { ArrowLeft: place - 1, ArrowRight: (place + 1) % tabs.length, Home: 0, End: -1 };
    if (key in next) select(tabs.at(next[key]));
  });
}

function showModel() {
  const [{ value: name, dataset }] = byId("model").selectedOptions;
  byId("hint").textContent = dataset.hint;
  box.lang = byId("suggestions").lang = dataset.language;
  for (const list of document.querySelectorAll(".examples")) {
    list.hidden = list.dataset.model !== name;
  }
  ask();
}

function startOver(text) {
  replace(0, box.value.length, text, text ? "example" : "cleared");
}

for (const example of document.querySelectorAll(".example")) {
  example.addEventListener("click", () => startOver(example.value));
}
byId("clear").addEventListener("click", () => startOver(""));
byId("copy").addEventListener("click", () => {
  // navigator.clipboard is missing where the app is served without HTTPS.
  const { selectionStart, selectionEnd } = box;
  box.focus();
  box.select();
  notify(box.value && document.execCommand("copy") ? "Copied." : "Nothing was copied.");
  box.setSelectionRange(selectionStart, selectionEnd);
});
byId("model").addEventListener("change", showModel);

showModel();
onSession(() => {
  startVisit();
  ask();
});
