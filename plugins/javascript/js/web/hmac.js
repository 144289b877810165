// The keys of `crypto.subtle`, which are all for HMAC.

const { invalidArgument, unavailable } = require("../errors");
const { fromBytes, toBytes } = require("../fs/arguments");
const native = require("../native");
const { bytesOf, nameOf, normalizeAlgorithm } = require("./crypto-arguments");

/** @typedef {import("./crypto-arguments").Algorithm} Algorithm */
/** @typedef {ArrayBuffer | ArrayBufferView} Data */

/** Each hash, and what a JSON Web Key calls an HMAC with it. */
const HASHES = new Map([
  ["SHA-1", "HS1"],
  ["SHA-256", "HS256"],
  ["SHA-384", "HS384"],
  ["SHA-512", "HS512"],
]);

/** @type {WeakMap<CryptoKey, Uint8Array>} */
const secrets = new WeakMap();

class CryptoKey {
  type = "secret";

  /**
   * @param {Uint8Array} secret
   * @param {string} hash
   * @param {boolean} extractable
   * @param {string[]} usages
   */
  constructor(secret, hash, extractable, usages) {
    secrets.set(this, secret);
    this.algorithm = { name: "HMAC", hash: { name: hash }, length: secret.length * 8 };
    this.extractable = Boolean(extractable);
    this.usages = [...new Set(usages)];
  }

  get [Symbol.toStringTag]() {
    return "CryptoKey";
  }
}

/**
 * @param {string} format
 * @param {any} data
 * @param {{ name: string, hash: Algorithm, length?: number }} algorithm
 * @param {boolean} extractable
 * @param {string[]} usages
 */
function importKey(format, data, algorithm, extractable, usages) {
  requireHmac("importKey", algorithm);
  if (!algorithm.hash) throw invalidArgument("algorithm.hash", "a hash", algorithm.hash);
  const hash = nameOf(algorithm.hash);
  if (!HASHES.has(hash)) throw new DOMException(`Unrecognized hash ${hash}`, "NotSupportedError");
  if (!usages.length || usages.some((usage) => usage !== "sign" && usage !== "verify")) {
    throw new DOMException("An HMAC key's usages are `sign` and `verify`", "SyntaxError");
  }
  requireFormat(format);
  const secret = format === "raw" ? new Uint8Array(bytesOf(data)) : secretOfJwk(data, hash);
  if (!secret.length) throw new DOMException("Zero-length key is not supported", "DataError");
  if (algorithm.length !== undefined && algorithm.length !== secret.length * 8) {
    throw new DOMException("Invalid key length", "DataError");
  }
  return new CryptoKey(secret, hash, extractable, usages);
}

/**
 * @param {{ kty?: string, k?: string, alg?: string }} jwk
 * @param {string} hash
 */
function secretOfJwk({ kty, k, alg }, hash) {
  if (kty !== "oct" || typeof k !== "string" || (alg && alg !== HASHES.get(hash))) {
    throw new DOMException(`The JSON Web Key is not one for HMAC with ${hash}`, "DataError");
  }
  return toBytes(k, "base64url");
}

/**
 * @param {string} format
 * @param {CryptoKey} key
 */
function exportKey(format, key) {
  const secret = new Uint8Array(secretOf(key));
  if (!key.extractable) throw new DOMException("key is not extractable", "InvalidAccessError");
  requireFormat(format);
  if (format === "raw") return secret.buffer;
  const alg = HASHES.get(key.algorithm.hash.name);
  return {
    key_ops: [...key.usages],
    ext: true,
    kty: "oct",
    k: fromBytes(secret, "base64url"),
    alg,
  };
}

/**
 * @param {Algorithm} algorithm
 * @param {CryptoKey} key
 * @param {Data} data
 */
function sign(algorithm, key, data) {
  return mac("sign", algorithm, key, data).buffer;
}

/**
 * @param {Algorithm} algorithm
 * @param {CryptoKey} key
 * @param {Data} signature
 * @param {Data} data
 */
function verify(algorithm, key, signature, data) {
  const right = mac("verify", algorithm, key, data);
  const given = bytesOf(signature);
  // Every byte is compared, so that the time does not tell where they differ.
  const difference = right.reduce((sum, byte, at) => sum | (byte ^ given[at]), 0);
  return right.length === given.length && difference === 0;
}

/**
 * @param {"sign" | "verify"} usage
 * @param {Algorithm} algorithm
 * @param {CryptoKey} key
 * @param {Data} data
 */
function mac(usage, algorithm, key, data) {
  requireHmac(usage, algorithm);
  const secret = secretOf(key);
  if (!key.usages.includes(usage)) {
    throw new DOMException(`Unable to use this key to ${usage}`, "InvalidAccessError");
  }
  const hash = normalizeAlgorithm(key.algorithm.hash.name);
  return /** @type {Uint8Array} */ (native.digest(hash, [bytesOf(data)], secret));
}

/** @param {CryptoKey} key */
function secretOf(key) {
  const secret = secrets.get(key);
  if (!secret) throw invalidArgument("key", "a CryptoKey", key);
  return secret;
}

/**
 * @param {string} method
 * @param {Algorithm} algorithm
 */
function requireHmac(method, algorithm) {
  const name = nameOf(algorithm);
  if (name !== "HMAC") throw unavailable(`\`crypto.subtle.${method}\` with ${name}`);
}

/** @param {string} format */
function requireFormat(format) {
  if (format !== "raw" && format !== "jwk") {
    throw new DOMException(`An HMAC key has no ${format} format`, "NotSupportedError");
  }
}

module.exports = { CryptoKey, exportKey, importKey, sign, verify };
