// A `WebAssembly` global that refuses every module. Node always has that global, so many of a server's
// packages start compiling as they are imported, for a feature that may never be used.

const { refusal } = require("./errors");

/** @type {WeakSet<object>} */
const refusals = new WeakSet();

/** @param {string} name */
function rejecting(name) {
  return async () => {
    try {
      refusal(`WebAssembly.${name}`)();
    } catch (/** @type {any} */ error) {
      refusals.add(error);
      throw error;
    }
  };
}

/**
 * Whether a promise was rejected only because a module could not be compiled.
 * @param {any} reason
 */
function isRefusal(reason) {
  return refusals.has(reason);
}

/** @type {Record<string, unknown>} */
const WebAssembly = {
  CompileError: class CompileError extends Error {},
  LinkError: class LinkError extends Error {},
  RuntimeError: class RuntimeError extends Error {},
  // Packages that have another way ask this first.
  validate: () => false,
};
for (const name of ["compile", "compileStreaming", "instantiate", "instantiateStreaming"]) {
  WebAssembly[name] = rejecting(name);
}
for (const name of ["Global", "Instance", "Memory", "Module", "Table"]) {
  WebAssembly[name] = refusal(`WebAssembly.${name}`);
}

module.exports = { isRefusal, WebAssembly };
