// Writing a word as the person at the cursor would, by the rules of nextword's prediction/casing.py.

import { fold } from "./tokens.js";

const isSmall = (text) => /\p{Ll}/u.test(text) && !/[\p{Lu}\p{Lt}]/u.test(text);
const isCapitals = (text) => /\p{Lu}/u.test(text) && !/\p{Ll}/u.test(text);
const letters = (text) => text.match(/\p{L}/gu)?.length ?? 0;
const anyOf = (characters) => `[${characters.replace(/[[\]\\^-]/g, "\\$&")}]`;

export class Casing {
  #pairs;
  #abbreviations;
  #opening;
  #trimming;
  #endsSentence;

  constructor({ casePairs, abbreviations, openers, closers, emoticon, endsSentence }) {
    this.#pairs = casePairs;
    this.#abbreviations = new Set(abbreviations);
    this.#opening = RegExp(`${anyOf(openers)}+$`, "u");
    const picture = String.raw`(?![\0-\xff])[\p{So}\p{Sk}\p{Cf}\p{Cn}\p{Me}\ufe0f]`;
    this.#trimming = RegExp(String.raw`${emoticon}|(?:[^\S\n]|${anyOf(closers)}|${picture})$`, "u");
    this.#endsSentence = RegExp(endsSentence, "u");
  }

  /** Return the function that takes a word's usual spelling to its spelling after this text. */
  at(before, typed) {
    const recent = before.slice(-64);
    const opensSentence = (word) => (isSmall(word) ? this.#capitalise(word) : word);
    if (isSmall(typed)) return this.#followsSentence(recent) ? opensSentence : String;
    if (isShouting(recent + typed)) return (word) => this.#upper(word);
    if (typed) return (word) => this.#asTyped(word, typed);
    return this.#startsSentence(recent) ? opensSentence : String;
  }

  #startsSentence(before) {
    let ending = before.replace(this.#opening, "");
    if (ending !== before && /[,:] $/.test(ending) && !/[([]$/.test(before)) return true;
    while (this.#trimming.test(ending)) ending = ending.replace(this.#trimming, "");
    if (!ending || this.#endsSentence.test(ending)) return true;
    if (!/(?<!\.)\.$/.test(ending)) return false;
    const match = /(?<![\p{L}\p{N}_'’])(\p{L}{1,15})\.$/u.exec(ending);
    if (!match) return true;
    const [, word] = match;
    const isInitial = /^(?!I)[\p{Lu}\p{Ll}]$/u.test(word);
    const isDotted = word.length <= 2 && ending[match.index - 1] === ".";
    return !(isInitial || isDotted || this.#abbreviations.has(fold(word)));
  }

  /** Small letters that open a text or a line may be meant, as in a search or a list. */
  #followsSentence(before) {
    const recent = before.slice(-24);
    const isFinished = /[\p{L}\p{N}_][^]*[^\p{L}\p{N}_\s]/u.test(recent);
    const endsInWord = /[\p{L}\p{N}]\s*$/u.test(recent);
    return isFinished && !endsInWord && /\s/.test(recent.slice(-3)) && this.#startsSentence(before);
  }

  /** Follow the capitals that were typed, unless that would garble the word's own spelling. */
  #asTyped(word, typed) {
    if (word.startsWith(typed)) return word;
    if (isCapitals(typed) && letters(typed) > 2) return this.#upper(word);
    if (typed === typed.toLowerCase() || /.\p{Lu}/u.test(word)) return word;
    const opening = isCapitals(typed[0]) ? this.#capitalise(word) : word;
    if (opening.startsWith(typed) && !/\p{Nd}/u.test(typed)) return opening;
    if (isCapitals(typed) && /^[\p{L}\p{N}]{2,}$/u.test(typed)) return this.#upper(word);
    return /^\p{Lu}\p{Ll}.*\p{Lu}/u.test(typed) && fold(typed) === fold(word) ? typed : opening;
  }

  #upper(word) {
    for (const [small, capital] of this.#pairs) word = word.replaceAll(small, capital);
    return /\p{sc=Greek}/u.test(word) ? word.toLocaleUpperCase("el") : word.toUpperCase();
  }

  #capitalise(word) {
    const [first] = word;
    const pair = this.#pairs.find(([small]) => word.startsWith(small));
    const [small, capital] = pair ?? [first, first.toUpperCase()];
    return capital + word.slice(small.length);
  }
}

/** One word in capitals may be an acronym. */
function isShouting(text) {
  const words = text.slice(-24).trim().split(/\s+/).slice(-3);
  const shouted = words.join("");
  return isCapitals(text.slice(-4)) && words.length > 1 && isCapitals(shouted) && letters(shouted) > 4;
}
