// The body of a response that is still arriving. Reading it whole does not load the stream library.

class Arriving {
  /** @type {Uint8Array[]} */
  #chunks = [];
  /** @type {{ error?: unknown } | undefined} */
  #ending;
  #wake = () => {};
  #giveUp;

  /** @param {() => void} giveUp */
  constructor(giveUp) {
    this.#giveUp = giveUp;
  }

  /** @param {Uint8Array} chunk */
  push(chunk) {
    this.#chunks.push(chunk);
    this.#wake();
  }
  /** @param {{ error?: unknown }} ending */
  end(ending) {
    this.#ending ??= ending;
    this.#wake();
  }

  [Symbol.asyncIterator]() {
    return this;
  }
  /** @returns {Promise<IteratorResult<Uint8Array, undefined>>} */
  async next() {
    while (!this.#chunks.length && !this.#ending) {
      await new Promise((resolve) => (this.#wake = () => resolve(undefined)));
    }
    const value = this.#chunks.shift();
    if (value) return { done: false, value };
    if (this.#ending && "error" in this.#ending) throw this.#ending.error;
    return { done: true, value };
  }
  /** @returns {Promise<IteratorResult<Uint8Array, undefined>>} */
  async return() {
    this.#giveUp();
    this.#chunks = [];
    this.end({});
    return { done: true, value: undefined };
  }
}

module.exports = { Arriving };
