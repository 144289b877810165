// `Atomics`, which the engine leaves out where there are no threads. With one thread, every
// operation is atomic, and nothing can end a blocking wait early.

const native = require("../native");

/** @typedef {any} Integers A typed array, of numbers or of big integers. */

/** @param {(old: any, given: any, replacement: any) => unknown} combine */
function updating(combine) {
  /**
   * @param {Integers} array
   * @param {number} index
   * @param {unknown} value
   * @param {unknown} [replacement]
   */
  return (array, index, value, replacement) => {
    const old = load(array, index);
    array[index] = combine(old, value, replacement);
    return old;
  };
}

/**
 * @param {Integers} array
 * @param {number} index
 */
function load(array, index) {
  if (!(index in array)) throw new RangeError("Invalid atomic access index");
  return array[index];
}

/** @type {Set<{ buffer: object, offset: number, wake: (outcome: string) => void }>} */
const waiters = new Set();
let hasWorker = false;

/** A blocking wait is then most likely one for the worker, which cannot run meanwhile. */
function noteWorker() {
  hasWorker = true;
}

/**
 * @param {Integers} array
 * @param {number} index
 */
function offsetOf(array, index) {
  return array.byteOffset + index * array.BYTES_PER_ELEMENT;
}

/**
 * @param {Integers} array
 * @param {number} index
 * @param {unknown} expected
 */
function waitAsync(array, index, expected, milliseconds = Infinity) {
  if (load(array, index) !== expected) return { async: false, value: "not-equal" };
  if (milliseconds <= 0) return { async: false, value: "timed-out" };
  const { promise, resolve } = Promise.withResolvers();
  const timer = milliseconds < Infinity && setTimeout(wake, milliseconds, "timed-out").unref();
  const waiter = { buffer: array.buffer, offset: offsetOf(array, index), wake };
  waiters.add(waiter);
  return { async: true, value: promise };

  /** @param {string} outcome */
  function wake(outcome) {
    waiters.delete(waiter);
    if (timer) clearTimeout(timer);
    resolve(outcome);
  }
}

/**
 * @param {Integers} array
 * @param {number} index
 */
function notify(array, index, count = Infinity) {
  const woken = [...waiters]
    .filter(({ buffer, offset }) => buffer === array.buffer && offset === offsetOf(array, index))
    .slice(0, count);
  for (const { wake } of woken) wake("ok");
  return woken.length;
}

const exchange = updating((_, value) => value);

const Atomics = {
  add: updating((old, value) => old + value),
  and: updating((old, value) => old & value),
  compareExchange: updating((old, expected, value) => (old === expected ? value : old)),
  exchange,
  isLockFree: (/** @type {number} */ size) => [1, 2, 4, 8].includes(size),
  load,
  notify,
  or: updating((old, value) => old | value),
  /** @type {typeof exchange} */
  store(array, index, value) {
    exchange(array, index, value);
    return value;
  },
  sub: updating((old, value) => old - value),
  /**
   * @param {Integers} array
   * @param {number} index
   * @param {unknown} expected
   */
  wait(array, index, expected, milliseconds = Infinity) {
    if (load(array, index) !== expected) return "not-equal";
    if (milliseconds === Infinity) throw new TypeError("no other thread could end this wait");
    if (!hasWorker) native.sleep(Math.max(0, milliseconds));
    return "timed-out";
  },
  waitAsync,
  xor: updating((old, value) => old ^ value),
  [Symbol.toStringTag]: "Atomics",
};

module.exports = { Atomics, noteWorker };
