// Undo and redo. A browser's own history breaks into single letters once the page around the box
// changes between keys, forgets where the cursor was, and has no way in on a touch screen.

const MAX_STEPS = 200;

export class History {
  #past = [];
  #future = [];

  /** Start a new step, which undo takes back to `state`. */
  record(state) {
    this.#past = [...this.#past.slice(1 - MAX_STEPS), state];
    this.#future = [];
  }

  /** Return the state to go back to from `current`, if there is one. */
  undo(current) {
    if (this.#past.length) this.#future.push(current);
    return this.#past.pop();
  }

  redo(current) {
    if (this.#future.length) this.#past.push(current);
    return this.#future.pop();
  }
}
