// The forms in which `crypto` takes algorithms and data.

const { toBytes } = require("../fs/arguments");

/** @typedef {string | { name: string }} Algorithm */

/** @param {string} name Such as `SHA-256`. */
function normalizeAlgorithm(name) {
  return String(name).toLowerCase().replace(/^rsa-/, "").replace("-", "");
}

/** @param {Algorithm} algorithm */
function nameOf(algorithm) {
  return String(typeof algorithm === "string" ? algorithm : algorithm.name).toUpperCase();
}

/** @param {ArrayBuffer | ArrayBufferView} data */
function bytesOf(data) {
  return data instanceof ArrayBuffer ? new Uint8Array(data) : toBytes(data);
}

module.exports = { bytesOf, nameOf, normalizeAlgorithm };
