// Text to tokens, by the rules of nextword's text/tokenizer.py.

const PART = String.raw`(?:(?!\u200b)[\p{L}\p{M}\p{N}\p{Cf}_])`;
const APOSTROPHE = "['’‘‛ʼ`´]";
const OPENS = /^[#@]?[\p{L}\p{N}_]/u;
const SKIPPED = /(?:(?!\n)[\p{Z}\p{Cc}\p{M}\p{Cf}])*/uy;
const PUNCTUATION = /([!-&(-_a-~])\1*|[^]/uy;
const JOINS_ADDRESS = /[.+@-](?=[\p{L}\p{N}_])/uy;
const IS_ADDRESS = /^www\.|\.(?:com|org|net|edu|gov)$/i;
const REST_OF_ADDRESS = /[/:][^\p{Z}\p{Cc}]*(?<![.,;:!?)\]}>"'])/uy;
const SHORT = String.raw`(?:\p{L}\p{M}*){1,2}(?!${PART}|${APOSTROPHE}\p{L})`;
const DOTTED = RegExp(String.raw`${SHORT}(?:\.${SHORT})+\.?`, "uy");
const DRAWING = /(?<![\u0620-\u0dff])[\u200c\u200d]|[\xad\u200e\u200f\u202a-\u202e\u2060\ufe00-\ufe0f\ufeff]|[\u200c\u200d](?![\u0620-\u0dff])/g;

/** Return the form that tells one word from another: in small letters, with plain quotes. */
export function fold(text) {
  return text
    .toLowerCase()
    .replaceAll("i\u0307", "i")
    .replace(/[’‘‛ʼ`´]/g, "'")
    .replace(/[“”„‟]/g, '"')
    .replace(DRAWING, "")
    .replace(/[\ufb00-\ufb06]/g, (ligature) => ligature.normalize("NFKC"))
    .normalize();
}

function matchAt(pattern, text, at) {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? "";
}

export class Tokenizer {
  #word;
  #maxBytes;
  #openQuote;

  constructor({ innerMarks, maxWordBytes, spacing }) {
    const number = String.raw`_*\p{N}(?:[\p{N}_]|[.,:](?=\p{N}))*`;
    const inner = String.raw`(?:${APOSTROPHE}|(?<=\p{L}${PART}*)[${innerMarks}])(?=\p{L})`;
    this.#word = RegExp(`(?:${number})?(?:${PART}|${inner})*`, "uy");
    this.#maxBytes = maxWordBytes;
    this.#openQuote = RegExp(spacing.openQuote, "u");
  }

  /** Return the finished tokens of a text, and the begun word that a suggestion replaces. */
  split(text) {
    const spans = [...this.#spans(text)];
    const [previous, last] = [spans.at(-2), spans.at(-1)];
    let count = spans.length;
    if (last?.end === text.length && last.token !== "</s>") {
      const isOpen = last.token === "'" && previous?.isWord && previous.end === last.start;
      if (!last.isPunctuation || /^[#@]/.test(last.token)) count -= 1;
      else if (isOpen && !this.#openQuote.test(text.slice(0, -1))) count -= 2;
    }
    const typed = count < spans.length ? text.slice(spans[count].start) : "";
    return { tokens: spans.slice(0, count).map((span) => span.token), typed };
  }

  *#spans(text) {
    for (let end = 0, start; (start = end + matchAt(SKIPPED, text, end).length) < text.length; ) {
      const span = OPENS.test(text.slice(start, start + 3))
        ? this.#wordAt(text, start)
        : punctuationAt(text, start);
      end = span.end;
      yield { start, ...span };
    }
  }

  #wordAt(text, start) {
    const wordEnd = (at) => at + matchAt(this.#word, text, at).length;
    let end = wordEnd(start + "#@".includes(text[start]));
    if (text[start] === "@") return { token: "<handle>", end };
    const hasLetter = /\p{L}/u.test(text.slice(start, end));
    let joinedEnd = end;
    while (matchAt(JOINS_ADDRESS, text, joinedEnd)) joinedEnd = wordEnd(joinedEnd + 1);
    if (joinedEnd > end || text.startsWith("://", end)) {
      const joined = text.slice(start, joinedEnd);
      if (/@[^@]*\.[^@]*$/.test(joined)) return { token: "<email>", end: joinedEnd };
      const hasPath = hasLetter && /\.[^.]{2,}$/.test(joined) && text[joinedEnd] === "/";
      if (hasPath || IS_ADDRESS.test(joined) || text.startsWith("://", end)) {
        return { token: "<url>", end: joinedEnd + matchAt(REST_OF_ADDRESS, text, joinedEnd).length };
      }
      end = Math.max(end, start + abbreviation(matchAt(DOTTED, text, start)).length);
    }
    const token = fold(text.slice(start, end));
    if (!hasLetter && /\p{N}/u.test(token)) return { token: "<number>", end };
    const isLong = 4 * token.length > this.#maxBytes && new Blob([token]).size > this.#maxBytes;
    return { token: isLong ? "<unk>" : token, end, isWord: hasLetter, isPunctuation: !hasLetter };
  }
}

function punctuationAt(text, start) {
  const run = matchAt(PUNCTUATION, text, start);
  const token = { "\n": "</s>", "\uffff": "<unk>" }[run] ?? fold(run.slice(0, 3));
  return { token, end: start + run.length, isPunctuation: true };
}

/** Parts of two letters need a part of one and a last dot, or `it.So` would be taken for one. */
function abbreviation(dotted) {
  const isSingle = (part) => /^\p{L}\p{M}*$/u.test(part);
  if (dotted.split(".").every(isSingle)) return dotted;
  const parts = dotted.split(".").slice(0, -1);
  return parts.length > 1 && parts.some(isSingle) ? `${parts.join(".")}.` : "";
}
