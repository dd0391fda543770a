// How taking a suggestion changes the text, by the rules of nextword's editing/taking.py.

import { fold } from "./tokens.js";

export function editFor(before, { word, start }, after, { awaitsWord, clingsLeft }) {
  const typed = before.slice(start);
  const tail = /^['’]?[\p{L}\p{N}_]+(?:['’][\p{L}\p{N}_]+)*/u.exec(after)?.[0] ?? "";
  const [whole, ending] = [fold(word), fold(tail)];
  const isRest = whole.startsWith(fold(typed + tail)) || whole.endsWith(ending);
  const rest = typed && whole !== ending && isRest ? tail : "";
  const following = after.slice(rest.length);
  const opening = typed || RegExp(awaitsWord, "u").test(before.slice(-8)) ? "" : " ";
  const closing = RegExp(clingsLeft, "iu").test(following) ? "" : " ";
  const removed = rest + (following.startsWith(" ") ? " " : "");
  return { removed_before: typed, removed_after: removed, inserted: opening + word + closing };
}
