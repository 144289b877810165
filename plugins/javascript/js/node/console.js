// `console`. The host keeps what it prints for diagnostics.

const native = require("../native");
const stdio = require("../process/stdio");

/** @typedef {{ write(text: string): unknown }} Output */

/** @param {{ stdout: Output, stderr: Output }} streams */
function methodsFor(streams) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  /** @type {Map<string, number>} */
  const timers = new Map();
  let indent = "";

  /** @param {"stdout" | "stderr"} stream */
  function printer(stream) {
    return (/** @type {unknown[]} */ ...args) => {
      const isPlain = args.length === 1 && typeof args[0] === "string";
      const text = isPlain ? String(args[0]) : require("../inspect").format(...args);
      // Servers replace `write` to keep their logs off stdout.
      streams[stream].write(`${indent ? text.replace(/^/gm, indent) : text}\n`);
    };
  }

  const log = printer("stdout");
  const error = printer("stderr");

  /** Without a terminal or a debugger, some methods do nothing in Node either. */
  function ignore() {}

  /** @param {unknown[]} label */
  function group(...label) {
    if (label.length) log(...label);
    indent += "  ";
  }

  function timeLog(label = "default") {
    const start = timers.get(label);
    if (start !== undefined) log(`${label}: ${(native.now() - start).toFixed(3)}ms`);
  }

  return {
    /**
     * @param {unknown} condition
     * @param {unknown[]} message
     */
    assert(condition, ...message) {
      if (!condition) error("Assertion failed", ...message);
    },
    clear: ignore,
    count(label = "default") {
      counts.set(label, (counts.get(label) ?? 0) + 1);
      log(`${label}: ${counts.get(label)}`);
    },
    countReset: (label = "default") => void counts.delete(label),
    debug: log,
    /**
     * @param {unknown} value
     * @param {object} [options]
     */
    dir: (value, options) => log(require("../inspect").inspect(value, options)),
    dirxml: log,
    error,
    group,
    groupCollapsed: group,
    groupEnd: () => void (indent = indent.slice(2)),
    info: log,
    log,
    profile: ignore,
    profileEnd: ignore,
    table: (/** @type {unknown} */ rows) => log(rows),
    time: (label = "default") => void timers.set(label, native.now()),
    timeEnd(label = "default") {
      timeLog(label);
      timers.delete(label);
    },
    timeLog,
    timeStamp: ignore,
    trace: (/** @type {unknown[]} */ ...args) => error("Trace:", ...args, `\n${new Error().stack}`),
    warn: error,
  };
}

/**
 * Works with or without `new`.
 * @this {object | undefined}
 * @param {Output | { stdout: Output, stderr?: Output }} first
 * @param {Output} [second]
 */
function Console(first, second) {
  const { stdout, stderr = stdout } = "write" in first ? { stdout: first, stderr: second } : first;
  const own = this instanceof Console ? this : Object.create(Console.prototype);
  return Object.assign(own, methodsFor({ stdout, stderr }));
}

module.exports = Object.assign(Object.create(Console.prototype), methodsFor(stdio), { Console });
