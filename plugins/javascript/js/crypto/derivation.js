// Keys that are derived from passwords or other keys.

const { coded, unavailable } = require("../errors");
const { fromBytes } = require("../fs/arguments");
const native = require("../native");
const { normalizeAlgorithm } = require("../web/crypto-arguments");
const { keyBytes } = require("./keys");

/**
 * @param {unknown} password
 * @param {unknown} salt
 * @param {number} rounds
 * @param {number} length
 * @param {string} hash
 */
function pbkdf2Sync(password, salt, rounds, length, hash) {
  const algorithm = normalizeAlgorithm(hash);
  const key = native.pbkdf2(algorithm, keyBytes(password), keyBytes(salt), rounds, length);
  if (!key) throw unavailable(`PBKDF2 with the hash \`${hash}\``);
  return fromBytes(key);
}

/**
 * @param {unknown} password
 * @param {unknown} salt
 * @param {number} length
 * @param {import("node:crypto").ScryptOptions} [options]
 */
function scryptSync(password, salt, length, options = {}) {
  const { cost = 16384, blockSize = 8, parallelization = 1 } = options;
  const { N = cost, r = blockSize, p = parallelization } = options;
  const logCost = Math.log2(N);
  const key =
    Number.isInteger(logCost) &&
    native.scrypt(keyBytes(password), keyBytes(salt), [logCost, r, p], length);
  if (!key) throw coded("ERR_CRYPTO_INVALID_SCRYPT_PARAMS", "Invalid scrypt params", RangeError);
  return fromBytes(key);
}

/**
 * @param {string} hash
 * @param {unknown} key
 * @param {unknown} salt
 * @param {unknown} info
 * @param {number} length
 */
function hkdfSync(hash, key, salt, info, length) {
  const mac = (/** @type {Uint8Array} */ secret, /** @type {Uint8Array[]} */ ...parts) => {
    const digest = native.digest(normalizeAlgorithm(hash), parts, secret);
    if (!digest) throw unavailable(`the hash \`${hash}\``);
    return digest;
  };
  const secret = mac(keyBytes(salt), keyBytes(key));
  if (length > 255 * secret.length) {
    throw coded("ERR_CRYPTO_INVALID_KEYLEN", "Invalid key length", RangeError);
  }
  const output = new Uint8Array(length);
  /** @type {Uint8Array} */
  let block = new Uint8Array();
  for (let at = 0, count = 1; at < length; at += block.length, count++) {
    block = mac(secret, block, keyBytes(info), Uint8Array.of(count));
    output.set(block.subarray(0, length - at), at);
  }
  return output.buffer;
}

/** @param {(...args: any[]) => unknown} derive */
function withCallback(derive) {
  return (/** @type {any[]} */ ...args) => {
    const callback = args.pop();
    setImmediate(callback, null, derive(...args));
  };
}

module.exports = {
  hkdf: withCallback(hkdfSync),
  hkdfSync,
  pbkdf2: withCallback(pbkdf2Sync),
  pbkdf2Sync,
  scrypt: withCallback(scryptSync),
  scryptSync,
};
