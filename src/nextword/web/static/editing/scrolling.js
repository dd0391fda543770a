/** Scroll a textarea to its cursor, as browsers do for a key but not for a script's change. */
export function revealCursor(box) {
  if (box.scrollHeight <= box.clientHeight) return;
  // A textarea does not tell where its cursor is, so measure a copy of the text up to it.
  const { font, padding, letterSpacing, lineHeight, paddingTop, paddingBottom } = getComputedStyle(box);
  const copy = document.createElement("textarea");
  copy.style.cssText = "position: fixed; height: 0; border: 0; overflow: hidden; box-sizing: border-box";
  Object.assign(copy.style, { font, padding, letterSpacing, width: `${box.clientWidth}px` });
  copy.value = box.value.slice(0, box.selectionEnd);
  box.after(copy);
  const bottom = copy.scrollHeight;
  copy.remove();
  const top = bottom - parseFloat(paddingTop) - parseFloat(paddingBottom) - (parseFloat(lineHeight) || 0);
  box.scrollTop = Math.min(Math.max(box.scrollTop, bottom - box.clientHeight), top);
}
