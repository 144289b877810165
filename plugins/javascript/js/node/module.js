// `node:module`.

const { coded } = require("../errors");
const { fromFileUrl } = require("../file-url");
const builtins = require("../loader/builtins");
const { Module, requireFor } = require("../loader/commonjs");

/** @param {string | URL} file */
function createRequire(file) {
  const name = String(file);
  if (!/^(\/|file:)/.test(name)) {
    const message = `createRequire needs a file URL or an absolute path. Received '${name}'`;
    throw coded("ERR_INVALID_ARG_VALUE", message, TypeError);
  }
  return requireFor(new Module(name.startsWith("/") ? name : fromFileUrl(name)));
}

module.exports = Object.assign(Module, {
  builtinModules: builtins.names,
  createRequire,
  isBuiltin: builtins.isBuiltin,
  Module,
});
