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
 * Packages register hooks for tracing, or to load TypeScript, and work without them here. One that
 * hands the hooks a port may wait for an answer on it, so then their `initialize` is called.
 * @param {unknown} hooks
 * @param {any[]} rest The parent's URL and options, each of which may be left out.
 */
function register(hooks, ...rest) {
  process.emitWarning(`the module hooks \`${hooks}\` see no imports in the proagent sandbox`);
  const options = rest.find((it) => it?.transferList?.length);
  if (!options) return;
  const { folderOf, resolve } = require("../loader/resolve");
  const toPath = (/** @type {string} */ name) =>
    name.startsWith("file:") ? fromFileUrl(name) : name;
  const folder = folderOf(toPath(`${options.parentURL ?? rest[0]}`));
  const id = resolve(toPath(`${hooks}`), folder, "import");
  const [finished, loaded] = require("../loader/esm").evaluate(id);
  finished.then(() => loaded.namespace.initialize?.(options.data));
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
