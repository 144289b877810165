// `Atomics`, which the engine leaves out where there are no threads. With one thread, every
// operation is atomic, and nothing can end a wait early.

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

const exchange = updating((_, value) => value);

const Atomics = {
  add: updating((old, value) => old + value),
  and: updating((old, value) => old & value),
  compareExchange: updating((old, expected, value) => (old === expected ? value : old)),
  exchange,
  isLockFree: (/** @type {number} */ size) => [1, 2, 4, 8].includes(size),
  load,
  notify: () => 0,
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
    native.sleep(Math.max(0, milliseconds));
    return "timed-out";
  },
  xor: updating((old, value) => old ^ value),
  [Symbol.toStringTag]: "Atomics",
};

module.exports = { Atomics };
