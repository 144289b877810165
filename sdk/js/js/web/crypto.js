// The global `crypto`: digests and random values.

const { unavailable } = require("../errors");
const { toBytes } = require("../fs/arguments");
const native = require("../native");

/** @param {string} name Such as `SHA-256`. */
function normalizeAlgorithm(name) {
  return String(name).toLowerCase().replace("-", "");
}

/**
 * The host seeds all randomness, so none of it is secret. `Math.random` keeps its state in memory,
 * and so carries on after a snapshot just as it would have without one.
 * @template {ArrayBufferView} View
 * @param {View} view
 */
function getRandomValues(view) {
  const bytes = toBytes(view);
  for (let at = 0; at < bytes.length; at++) bytes[at] = Math.random() * 256;
  return view;
}

function randomUUID() {
  const bytes = getRandomValues(new Uint8Array(16));
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return hex.replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

/**
 * @param {string | { name: string }} algorithm
 * @param {ArrayBuffer | ArrayBufferView} data
 */
async function digest(algorithm, data) {
  const name = typeof algorithm === "string" ? algorithm : algorithm.name;
  const bytes = data instanceof ArrayBuffer ? new Uint8Array(data) : toBytes(data);
  const result = native.digest(normalizeAlgorithm(name), [bytes], undefined);
  if (!result) throw unavailable(`the hash \`${name}\``);
  return result.buffer;
}

module.exports = {
  crypto: { getRandomValues, randomUUID, subtle: { digest } },
  normalizeAlgorithm,
};
