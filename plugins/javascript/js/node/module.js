// `node:module`.

const { coded } = require("../errors");
const { fromFileUrl } = require("../file-url");
const builtins = require("../loader/builtins");
const { Module, requireFor } = require("../loader/commonjs");

const wrapper = ["(function (exports, require, module, __filename, __dirname) { ", "\n});"];

/** @param {string | URL} file */
function createRequire(file) {
  const name = String(file);
  if (!/^(\/|file:)/.test(name)) {
    const message = `createRequire needs a file URL or an absolute path. Received '${name}'`;
    throw coded("ERR_INVALID_ARG_VALUE", message, TypeError);
  }
  return requireFor(new Module(name.startsWith("/") ? name : fromFileUrl(name)));
}

/**
 * Packages register hooks for tracing, or to load TypeScript, and work without them here.
 * @param {unknown} hooks
 */
function register(hooks) {
  process.emitWarning(`the module hooks \`${hooks}\` are not run in the proagent sandbox`);
}

module.exports = Object.assign(Module, {
  builtinModules: builtins.names,
  createRequire,
  findSourceMap: () => undefined,
  globalPaths: [],
  isBuiltin: builtins.isBuiltin,
  Module,
  register,
  /** An import of a built-in module keeps the values that it had at first. */
  syncBuiltinESMExports() {},
  wrap: (/** @type {string} */ source) => wrapper[0] + source + wrapper[1],
  wrapper,
});
