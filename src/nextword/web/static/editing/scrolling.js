/** Scroll a textarea to its cursor, as browsers do for a key but not for a script's change. */
export function revealCursor(box) {
  if (box.scrollHeight <= box.clientHeight) return;
  // A textarea does not tell where its cursor is, so measure a copy of the text up to it.
  const { font, padding, letterSpacing } = getComputedStyle(box);
  const copy = document.createElement("textarea");
  copy.style = "position: fixed; height: 0; border: 0; overflow: hidden; box-sizing: border-box";
  Object.assign(copy.style, { font, padding, letterSpacing, width: `${box.clientWidth}px` });
  box.after(copy);
  const oneLine = copy.scrollHeight;
  copy.value = box.value.slice(0, box.selectionEnd);
  const bottom = copy.scrollHeight;
  copy.remove();
  box.scrollTop = Math.min(Math.max(box.scrollTop, bottom - box.clientHeight), bottom - oneLine);
}
