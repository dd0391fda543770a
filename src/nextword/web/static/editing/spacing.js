// The space that a taken word brings, which gives way to punctuation typed next.

export class Spacing {
  #rules;
  /** Where the word ends, and whether its space is there now. */
  #gap = null;

  /** `patterns` is what `script_patterns` of text/spacing.py returns. */
  constructor(patterns) {
    const compiled = Object.entries(patterns).map(([name, text]) => [name, RegExp(text, "iu")]);
    this.#rules = Object.fromEntries(compiled);
  }

  watch(spaceAt) {
    this.#gap = { at: spaceAt, width: 1 };
  }

  forget() {
    this.#gap = null;
  }

  /**
   * Remove or restore the space, to suit what was typed after it. It is judged again at every key
   * up to the next space, because `'s` clings to a word but `'so` opens a quotation.
   * `replace(start, end, text)` makes each change.
   */
  adjust(box, replace) {
    if (!this.#gap) return;
    const { at, width } = this.#gap;
    const { clings, closesQuote, awaitsWord } = this.#rules;
    const typed = box.value.slice(at + width, box.selectionEnd);
    if (!typed) return;
    const line = box.value.slice(box.value.lastIndexOf("\n", at) + 1, at) + typed;
    const isOneKey = typed.length === 1;
    const space = clings.test(typed) || (isOneKey && closesQuote.test(line)) ? "" : " ";
    if (space.length !== width) replace(at, at + width, space);
    this.#gap = /\s/.test(typed) ? null : { at, width: space.length };

    // In the middle of a text, the space is still needed: after the punctuation.
    const cursor = box.selectionEnd;
    if (!space && isOneKey && !awaitsWord.test(line) && /\S/.test(box.value.charAt(cursor))) {
      replace(cursor, cursor, " ");
      this.watch(cursor);
    }
  }
}
