// `node:util`: the `util` package, with Node's own formatting.

/** @type {typeof import("node:util")} */
const portable = /** @type {any} */ (require("util/"));
const { invalidArgument } = require("../errors");
const { lateFunctions } = require("../lazy-members");
const native = require("../native");
const { TextDecoder, TextEncoder } = require("../web/text");
const timers = require("./timers");

/** @param {"format" | "formatWithOptions" | "inspect" | "stripVTControlCharacters"} name */
function late(name) {
  return (/** @type {unknown[]} */ ...args) =>
    Reflect.apply(require("../inspect")[name], undefined, args);
}

const inspect = Object.assign(late("inspect"), {
  custom: Symbol.for("nodejs.util.inspect.custom"),
});
for (const name of /** @type {const} */ (["colors", "defaultOptions", "styles"])) {
  Object.defineProperty(inspect, name, {
    get: () => require("../inspect").inspect[name],
    set(value) {
      require("../inspect").inspect[name] = value;
    },
  });
}

/**
 * The package's own looks for a private symbol, where libraries use Node's registered one.
 * @param {any} original
 */
function promisify(original) {
  if (typeof original !== "function") throw invalidArgument("original", "a function", original);
  const promisified = original[promisify.custom] ?? portable.promisify(original);
  if (typeof promisified !== "function") {
    throw invalidArgument("util.promisify.custom", "a function", promisified);
  }
  // Promisifying it again then changes nothing.
  Reflect.defineProperty(promisified, promisify.custom, { value: promisified, configurable: true });
  return promisified;
}
promisify.custom = Symbol.for("nodejs.util.promisify.custom");

// These take their callback first.
for (const name of /** @type {const} */ (["setImmediate", "setTimeout"])) {
  const get = () => require("./timers/promises")[name];
  Object.defineProperty(timers[name], promisify.custom, { get });
}

const types = {
  ...portable.types,
  isCryptoKey: (/** @type {unknown} */ value) => value instanceof require("../web/hmac").CryptoKey,
  isExternal: () => false,
  isKeyObject: (/** @type {unknown} */ value) =>
    value instanceof require("../crypto/keys").KeyObject,
  isModuleNamespaceObject: (/** @type {any} */ value) =>
    value?.[Symbol.toStringTag] === "Module" && !Object.isExtensible(value),
  isNativeError: Reflect.get(Error, "isError"),
  isProxy: native.isProxy,
};

/**
 * The package reads `NODE_DEBUG` only as it loads, and its loggers lack `enabled`.
 * @param {string} section
 * @param {(log: Function) => void} [onFirstUse]
 */
function debuglog(section, onFirstUse) {
  const wanted = (process.env.NODE_DEBUG ?? "").toUpperCase().split(",");
  const name = section.toUpperCase();
  const enabled = wanted.some((it) =>
    it.endsWith("*") ? name.startsWith(it.slice(0, -1)) : it === name,
  );
  const log = (/** @type {unknown[]} */ ...args) => {
    onFirstUse?.(log);
    onFirstUse = undefined;
    if (enabled) process.stderr.write(`${name} ${process.pid}: ${late("format")(...args)}\n`);
  };
  return Object.assign(log, { enabled });
}

const EXTRAS = [
  "aborted",
  "getSystemErrorName",
  "parseArgs",
  "parseEnv",
  "styleText",
  "transferableAbortController",
  "transferableAbortSignal",
];

module.exports = {
  ...portable,
  ...lateFunctions(EXTRAS, () => require("../util/extras")),
  ...require("../util/mime"),
  debug: debuglog,
  debuglog,
  format: late("format"),
  formatWithOptions: late("formatWithOptions"),
  inspect,
  /**
   * @param {unknown} left
   * @param {unknown} right
   * @returns {boolean}
   */
  isDeepStrictEqual(left, right) {
    const { AssertionError, deepStrictEqual } = require("./assert");
    try {
      Reflect.apply(deepStrictEqual, undefined, [left, right, "unequal"]);
      return true;
    } catch (error) {
      if (error instanceof AssertionError) return false;
      throw error;
    }
  },
  promisify,
  stripVTControlCharacters: late("stripVTControlCharacters"),
  TextDecoder,
  TextEncoder,
  toUSVString: (/** @type {unknown} */ value) => `${value}`.toWellFormed(),
  types,
};
