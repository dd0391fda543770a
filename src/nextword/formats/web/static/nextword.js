// Next-word suggestions on the device. Nothing that is typed leaves it.
//
//     import { load } from "./nextword.js";
//     const predictor = await load();
//     await predictor.suggest("see you tomo", 3);   // [{ word, probability, start }]
//     predictor.attach(document.querySelector("textarea"));

import { Casing } from "./casing.js";
import { fold, Tokenizer } from "./tokens.js";
import { Vocabulary } from "./vocabulary.js";

const MOST_REMEMBERED = 512;
const isNode = Boolean(globalThis.process?.versions?.node) && !globalThis.document;

/** Load the model in `folder`, a URL or a path. `ort` is an onnxruntime of your own. */
export async function load(folder = new URL(".", import.meta.url), { ort } = {}) {
  const [graph, listed, runtime] = await Promise.all([
    read(folder, "model.onnx"),
    read(folder, "vocabulary.json"),
    ort ?? importRuntime(),
  ]);
  const session = await runtime.InferenceSession.create(graph);
  return new Predictor(runtime, session, JSON.parse(new TextDecoder().decode(listed)));
}

/** Show suggestions under a textarea: see attach.js. It loads the model beside this module. */
export async function attach(box, options = {}) {
  return (options.predictor ?? (await load())).attach(box, options);
}

async function importRuntime() {
  const inPage = "./node_modules/onnxruntime-web/dist/ort.wasm.bundle.min.mjs";
  const runtime = await import(isNode ? "onnxruntime-web" : inPage).catch((cause) => {
    throw new Error("onnxruntime-web is missing. Run npm install beside nextword.js.", { cause });
  });
  runtime.env.wasm.numThreads = 1; // More would only cost time on so small a graph.
  return runtime;
}

async function read(folder, name) {
  const address = `${String(folder).replace(/\/$/, "")}/${name}`;
  if (isNode && !/^https?:/.test(address)) {
    const { readFile } = await import("node:fs/promises");
    return readFile(address.startsWith("file:") ? new URL(address) : address);
  }
  const response = await fetch(address);
  if (!response.ok) throw new Error(`Cannot load ${address}: status ${response.status}.`);
  return new Uint8Array(await response.arrayBuffer());
}

class Predictor {
  #ort;
  #session;
  #rules;
  #tokenizer;
  #casing;
  #vocabulary;
  #ids = new Map();
  /** The network's state after each history. Remembering changes no answer. */
  #states = new Map();
  /** A session runs one call at a time. */
  #queue = Promise.resolve();

  constructor(ort, session, listed) {
    this.#ort = ort;
    this.#session = session;
    this.#rules = listed.rules;
    this.#tokenizer = new Tokenizer(listed.rules);
    this.#casing = new Casing(listed.rules);
    this.#vocabulary = new Vocabulary(listed);
  }

  /** Return the best `k` words for a cursor after `text`. Each replaces `text.slice(start)`. */
  async suggest(text, k = 3) {
    if (typeof text !== "string") throw new TypeError("The text must be a string.");
    if (!Number.isInteger(k) || k < 1) throw new RangeError("k must be a whole number, 1 or more.");
    // In a long text, reading starts on a grid, so that the start seldom moves.
    const grid = this.#rules.window / 2;
    const from = Math.max(0, Math.floor(text.length / grid) - 1) * grid;
    const { tokens, typed } = this.#tokenizer.split(text.slice(from));
    const [first, end] = this.#vocabulary.range(fold(typed));
    if (first === end) return [];
    const history = [from ? "<unk>" : "<s>", ...tokens].map((token) => this.#id(token));
    const answer = this.#queue.then(() => this.#best(history, first, end, Math.min(k, end - first)));
    this.#queue = answer.catch(() => {});
    const { ids, probabilities } = await answer;
    const start = text.length - typed.length;
    const write = this.#casing.at(text.slice(0, start), typed);
    return Array.from(ids.data, (id, place) => ({
      word: write(this.#vocabulary.spelling(history.at(-1), id)),
      probability: probabilities.data[place],
      start,
    }));
  }

  /** Show suggestions under a textarea. Resolves to the function that stops them. */
  async attach(box, options = {}) {
    const { showSuggestions } = await import("./attach.js");
    return showSuggestions(box, this, this.#rules.spacing, options);
  }

  async #best(history, first, end, count) {
    const stateAfter = (length) => this.#states.get(history.slice(0, length).join());
    const run = async (length, known) => {
      const numbers = (...values) => new this.#ort.Tensor("int32", Int32Array.from(values));
      const outputs = await this.#session.run({
        history: numbers(...history.slice(0, length)),
        known: numbers(known),
        state: stateAfter(known) ?? this.#firstState(),
        first: numbers(first),
        end: numbers(end),
        count: numbers(count),
      });
      this.#states.set(history.slice(0, length).join(), outputs.next_state);
      return outputs;
    };
    if (this.#states.size > MOST_REMEMBERED) this.#states.clear();
    // The graph reads at least one token, so every key of a word starts from the state before it.
    const last = history.length - 1;
    let known = last;
    while (known && !stateAfter(known)) known -= 1;
    if (known < last) await run(last, known);
    return run(history.length, last);
  }

  #firstState() {
    const { shape } = this.#session.inputMetadata.find((input) => input.name === "state");
    return new this.#ort.Tensor("float32", new Float32Array(2 * shape[2]), shape);
  }

  #id(token) {
    if (this.#ids.size > MOST_REMEMBERED) this.#ids.clear();
    if (!this.#ids.has(token)) this.#ids.set(token, this.#vocabulary.id(token));
    return this.#ids.get(token);
  }
}
