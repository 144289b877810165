// The global `crypto`: digests, HMAC and random values.

const { unavailable } = require("../errors");
const { toBytes } = require("../fs/arguments");
const native = require("../native");
const { bytesOf, nameOf, normalizeAlgorithm } = require("./crypto-arguments");

/** @typedef {import("./crypto-arguments").Algorithm} Algorithm */

const MISSING_FROM_SUBTLE = [
  "decrypt",
  "deriveBits",
  "deriveKey",
  "encrypt",
  "generateKey",
  "unwrapKey",
  "wrapKey",
];

/**
 * Without a grant, the host seeds all randomness, so none of it is secret. `Math.random` keeps its state in memory,
 * and so carries on after a snapshot just as it would have without one.
 * @template {ArrayBufferView} View
 * @param {View} view
 */
function getRandomValues(view) {
  const bytes = toBytes(view);
  if (native.hasRealRandom) bytes.set(native.randomBytes(bytes.length));
  else for (let at = 0; at < bytes.length; at++) bytes[at] = Math.random() * 256;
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
 * @param {Algorithm} algorithm
 * @param {ArrayBuffer | ArrayBufferView} data
 */
async function digest(algorithm, data) {
  const name = nameOf(algorithm);
  const result = native.digest(normalizeAlgorithm(name), [bytesOf(data)], undefined);
  if (!result) throw unavailable(`the hash \`${name}\``);
  return result.buffer;
}

class Crypto {}
class SubtleCrypto {}

/** @type {Record<string, (...args: any[]) => Promise<unknown>>} */
const subtle = Object.setPrototypeOf({ digest }, SubtleCrypto.prototype);
for (const name of /** @type {const} */ (["exportKey", "importKey", "sign", "verify"])) {
  subtle[name] = async (...args) => Reflect.apply(require("./hmac")[name], undefined, args);
}
for (const name of MISSING_FROM_SUBTLE) {
  subtle[name] = () => Promise.reject(unavailable(`\`crypto.subtle.${name}\``));
}

const crypto = Object.assign(new Crypto(), { getRandomValues, randomUUID, subtle });

module.exports = { crypto, Crypto, SubtleCrypto };
