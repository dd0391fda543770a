// The ids of tokens, and the range of the words that begin alike.

import { fold } from "./tokens.js";

export class Vocabulary {
  #words;
  #cased;
  #first;
  /** The markers and punctuation. Words are found by bisection, which needs no work at loading. */
  #others;

  constructor({ markers, words, others, cased }) {
    this.#words = words;
    this.#cased = cased;
    this.#first = markers.length;
    this.#others = new Map([
      ...markers.map((token, id) => [token, id]),
      ...others.map((token, place) => [token, markers.length + words.length + place]),
    ]);
  }

  id(token) {
    if (this.#others.has(token)) return this.#others.get(token);
    const place = this.#firstFrom(token);
    return fold(this.#words[place] ?? "") === token ? this.#first + place : this.id("<unk>");
  }

  /** Return the first id and the end of the words that begin so. Hashtags wait for their `#`. */
  range(prefix) {
    const end = prefix ? this.#firstFrom(`${prefix}\uffff`) : this.#words.length;
    return [this.#first + this.#firstFrom(prefix || "a"), this.#first + end];
  }

  spelling(previous, id) {
    return this.#cased[`${previous},${id}`] ?? this.#words[id - this.#first];
  }

  #firstFrom(folded) {
    let [low, high] = [0, this.#words.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (fold(this.#words[middle]) < folded) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
