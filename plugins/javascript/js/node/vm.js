// `node:vm`. A context has variables of its own, but shares `Object`, `Array` and the other built-in
// classes with the rest of the program. As in Node, it is no security boundary.

const { invalidArgument } = require("../errors");
const native = require("../native");

/** @typedef {string | { filename?: string }} Options */

/** Of the globals, a new context has only these: the language's own. */
const LANGUAGE =
  /^(\w*Error|\w*Array|(Shared)?ArrayBuffer|Atomics|BigInt|Boolean|console|DataView|Date|(de|en)codeURI(Component)?|(un)?escape|eval|FinalizationRegistry|Function|Infinity|Intl|isFinite|isNaN|Iterator|JSON|Math|NaN|Number|Object|parse(Float|Int)|Promise|Proxy|Reflect|RegExp|String|Symbol|undefined|(Weak)?(Map|Set)|WeakRef|WebAssembly)$/;

/** @type {WeakSet<object>} */
const contexts = new WeakSet();

/** @param {Options} [options] */
function filenameOf(options) {
  return (typeof options === "string" ? options : options?.filename) ?? "evalmachine.<anonymous>";
}

function createContext(variables = {}) {
  contexts.add(variables);
  return variables;
}

/**
 * @param {string} code
 * @param {Options} [options]
 */
function runInThisContext(code, options) {
  return native.evaluateScript(filenameOf(options), `${code}`);
}

/**
 * @param {string} code
 * @param {Record<PropertyKey, unknown>} context
 */
function runInContext(code, context) {
  if (!contexts.has(context)) throw invalidArgument("contextifiedObject", "a context", context);
  /** @type {object} */
  const scope = new Proxy(context, {
    // It claims every name, so that an assignment lands in the context.
    has: () => true,
    get(_, name) {
      if (name in context) return context[name];
      if (name === "globalThis") return scope;
      const isShared = typeof name === "string" && LANGUAGE.test(name);
      return isShared ? Reflect.get(globalThis, name) : undefined;
    },
  });
  const run = runInThisContext(
    `(function () { with (this) return eval(${JSON.stringify(code)}); })`,
  );
  return run.call(scope);
}

/**
 * @param {string} code
 * @param {object} [variables]
 */
function runInNewContext(code, variables) {
  return runInContext(code, createContext(variables));
}

/**
 * @param {string} code
 * @param {string[]} [parameters]
 * @param {Options} [options]
 */
function compileFunction(code, parameters = [], options) {
  return runInThisContext(
    `(function (${parameters.join(", ")}) {${code.replace(/^#!/, "//")}\n})`,
    options,
  );
}

class Script {
  #code;
  #options;

  /**
   * @param {string} code
   * @param {Options} [options]
   */
  constructor(code, options) {
    // This throws for a syntax error, which is what some callers make a script for.
    compileFunction(`${code}`, [], options);
    this.#code = code;
    this.#options = options;
  }

  createCachedData() {
    return Buffer.alloc(0);
  }
  /** @param {Record<PropertyKey, unknown>} context */
  runInContext(context) {
    return runInContext(this.#code, context);
  }
  /** @param {object} [variables] */
  runInNewContext(variables) {
    return runInNewContext(this.#code, variables);
  }
  runInThisContext() {
    return runInThisContext(this.#code, this.#options);
  }
}

module.exports = {
  compileFunction,
  createContext,
  isContext: (/** @type {object} */ value) => contexts.has(value),
  runInContext,
  runInNewContext,
  runInThisContext,
  Script,
};
