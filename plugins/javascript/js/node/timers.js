// `node:timers`.

const { invalidArgument } = require("../errors");
const loop = require("../event-loop");

const MAX_DELAY = 2 ** 31 - 1;

/** @type {Map<number, Timer>} The timers that were turned into numbers. */
const numbered = new Map();
let lastNumber = 0;

/** Serves as both Node's `Timeout` and its `Immediate`. */
class Timer {
  /** @type {loop.Task} */
  #task;
  #delay;
  #number = 0;
  #isClosed = false;

  /**
   * @param {Function} callback
   * @param {unknown[]} args
   * @param {number} [delay] None for an immediate.
   */
  constructor(callback, args, delay, repeats = false) {
    if (typeof callback !== "function") throw invalidArgument("callback", "a function", callback);
    const run = () => {
      if (repeats) this.#schedule();
      else numbered.delete(this.#number);
      callback.apply(this, args);
    };
    this.#task = { run, keepsAlive: true, due: 0 };
    this.#delay = delay;
    this.#schedule();
  }
  #schedule() {
    if (this.#delay === undefined) loop.addImmediate(this.#task);
    else loop.addTimer(this.#task, this.#delay);
  }
  close() {
    this.#isClosed = true;
    loop.cancel(this.#task);
    numbered.delete(this.#number);
    return this;
  }
  refresh() {
    loop.cancel(this.#task);
    if (!this.#isClosed) this.#schedule();
    return this;
  }
  ref() {
    this.#task.keepsAlive = true;
    return this;
  }
  unref() {
    this.#task.keepsAlive = false;
    return this;
  }
  hasRef() {
    return this.#task.keepsAlive;
  }
  [Symbol.toPrimitive]() {
    numbered.set((this.#number ||= ++lastNumber), this);
    return this.#number;
  }
}

/** @param {boolean} repeats */
function starter(repeats) {
  /**
   * @param {Function} callback
   * @param {number} [delay]
   * @param {unknown[]} args
   */
  return (callback, delay = 1, ...args) =>
    new Timer(callback, args, delay >= 1 && delay <= MAX_DELAY ? Number(delay) : 1, repeats);
}

/** @param {unknown} timer */
function clear(timer) {
  (timer instanceof Timer ? timer : numbered.get(Number(timer)))?.close();
}

module.exports = {
  clearImmediate: clear,
  clearInterval: clear,
  clearTimeout: clear,
  /**
   * @param {Function} callback
   * @param {unknown[]} args
   */
  setImmediate: (callback, ...args) => new Timer(callback, args),
  setInterval: starter(true),
  setTimeout: starter(false),
};
