// Built-in modules. Whatever Node has and `js/node/` lacks can be imported, and fails when used.

const { refuseMissing } = require("../errors");
const native = require("../native");

const HOST = "proagent:host";

/**
 * Node's modules, with the names of their functions and of their other exports. The build takes
 * them from `@types/node`.
 * @type {Record<string, [functions: string, others: string]>}
 */
const NODE_EXPORTS = native.unit("node-exports");

/** @type {Map<string, any>} */
const loaded = new Map();

/** @param {string} id */
function isBuiltin(id) {
  return id === HOST || Object.hasOwn(NODE_EXPORTS, bare(id));
}

/** @param {string} id */
function bare(id) {
  return id.replace(/^node:/, "");
}

/**
 * @param {string} id
 * @param {0 | 1} column
 * @returns {string[]}
 */
function declared(id, column) {
  return NODE_EXPORTS[bare(id)]?.[column].match(/\S+/g) ?? [];
}

/** @param {string} id */
function load(id) {
  if (id === HOST) return require("../host");
  const name = bare(id);
  if (!loaded.has(name)) {
    const exported = native.hasUnit(`node/${name}`) ? native.unit(`node/${name}`) : {};
    refuseMissing(exported, name, declared(id, 0));
    // Packages read `zlib.constants.X` while they load, for calls that they may never make.
    if (declared(id, 1).includes("constants")) exported.constants ??= {};
    loaded.set(name, exported);
    // `fs.promises` is the module `fs/promises`, and needs the same stand-ins.
    if (name === "fs") load("fs/promises");
  }
  return loaded.get(name);
}

/** @param {string} id */
function exportNames(id) {
  return new Set([...Object.keys(load(id)), ...declared(id, 0), ...declared(id, 1)]);
}

module.exports = { exportNames, isBuiltin, load, names: Object.keys(NODE_EXPORTS) };
