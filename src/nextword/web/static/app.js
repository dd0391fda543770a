// The tabs, the settings and the editor's buttons.

import "./autocorrect.js";
import { countFor } from "./counts.js";
import { box, editor } from "./editor.js";
import { byId, keep, kept, notify } from "./page.js";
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

/** The page restores its settings itself: a browser would do it later, and tell no script. */
function keepSetting(id, property) {
  const control = byId(id);
  control[property] = kept(id) ?? control[property];
  if (control.selectedIndex < 0) control.selectedIndex = 0; // The server has other models now.
  control.addEventListener("change", () => keep(id, control[property]));
}

function showModel() {
  const [{ value: name, dataset }] = byId("model").selectedOptions;
  byId("hint").textContent = dataset.hint;
  box.lang = byId("suggestions").lang = dataset.language;
  for (const list of document.querySelectorAll(".examples")) {
    list.hidden = list.dataset.model !== name;
  }
  countFor(name);
  ask();
}

function startOver(text, origin) {
  box.focus();
  if (box.value || text) editor.replace(0, box.value.length, text, origin);
}

for (const example of document.querySelectorAll(".example")) {
  example.addEventListener("click", () => startOver(example.value, "example"));
}
byId("clear").addEventListener("click", () => startOver("", "cleared"));
byId("undo").addEventListener("click", () => editor.undo());
byId("copy").addEventListener("click", () => {
  // navigator.clipboard is missing where the app is served without HTTPS.
  const { selectionStart, selectionEnd } = box;
  box.focus();
  box.select();
  notify(box.value && document.execCommand("copy") ? "Copied." : "Nothing was copied.");
  box.setSelectionRange(selectionStart, selectionEnd);
});
// The box keeps the focus, and so a phone keeps its keyboard up.
for (const part of [byId("suggestions"), byId("undo")]) {
  part.addEventListener("mousedown", (event) => event.preventDefault());
}
byId("model").addEventListener("change", showModel);

keepSetting("model", "value");
keepSetting("count", "value");
keepSetting("autocorrect", "checked");
showModel();
