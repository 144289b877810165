// `node:timers/promises`.

const { aborted } = require("../../errors");
const timers = require("../timers");

/** @typedef {{ ref?: boolean, signal?: AbortSignal }} Options */

/**
 * @param {(fire: () => void) => ReturnType<typeof timers.setTimeout>} start
 * @param {unknown} value
 * @param {Options} [options]
 */
function wait(start, value, { ref = true, signal } = {}) {
  return new Promise((resolve, reject) => {
    const timer = start(() => {
      signal?.removeEventListener("abort", abort);
      resolve(value);
    });
    const abort = () => {
      timer.close();
      reject(aborted(signal?.reason));
    };
    if (!ref) timer.unref();
    if (signal?.aborted) abort();
    else signal?.addEventListener("abort", abort);
  });
}

/**
 * @param {number} [delay]
 * @param {unknown} [value]
 * @param {Options} [options]
 */
function setTimeout(delay, value, options) {
  return wait((fire) => timers.setTimeout(fire, delay), value, options);
}

/**
 * @param {unknown} [value]
 * @param {Options} [options]
 */
function setImmediate(value, options) {
  return wait(timers.setImmediate, value, options);
}

/** @param {Parameters<typeof setTimeout>} args */
async function* setInterval(...args) {
  for (;;) yield await setTimeout(...args);
}

const scheduler = {
  wait: (/** @type {number} */ delay, /** @type {Options} */ options) =>
    setTimeout(delay, undefined, options),
  yield: () => setImmediate(),
};

module.exports = { scheduler, setImmediate, setInterval, setTimeout };
