// `node:crypto`: hashes and random values.

const { coded, unavailable } = require("../errors");
const { fromBytes, toBytes } = require("../fs/arguments");
const native = require("../native");
const { crypto: webcrypto, normalizeAlgorithm } = require("../web/crypto");

const ALGORITHMS = ["md5", "sha1", "sha224", "sha256", "sha384", "sha512"];

class Hash {
  #algorithm;
  #key;
  /** @type {Uint8Array[] | undefined} The input so far, until `digest` is called. */
  #parts = [];

  /**
   * @param {string} algorithm
   * @param {Uint8Array} [key] Makes it an HMAC.
   */
  constructor(algorithm, key) {
    this.#algorithm = normalizeAlgorithm(algorithm);
    this.#key = key;
    if (!ALGORITHMS.includes(this.#algorithm)) throw unavailable(`the hash \`${algorithm}\``);
  }
  #input() {
    if (!this.#parts) throw coded("ERR_CRYPTO_HASH_FINALIZED", "Digest already called");
    return this.#parts;
  }
  /**
   * @param {string | ArrayBufferView} data
   * @param {BufferEncoding} [encoding]
   */
  update(data, encoding) {
    // A copy, because the caller may reuse its buffer.
    this.#input().push(new Uint8Array(toBytes(data, encoding)));
    return this;
  }
  copy() {
    const copy = new Hash(this.#algorithm, this.#key);
    copy.#parts = [...this.#input()];
    return copy;
  }
  /** @param {BufferEncoding | "buffer"} [encoding] */
  digest(encoding) {
    const digest = native.digest(this.#algorithm, this.#input(), this.#key);
    this.#parts = undefined;
    return fromBytes(/** @type {Uint8Array} */ (digest), encoding);
  }
}

/**
 * @param {number} size
 * @param {(error: null, bytes: Buffer) => void} [callback]
 */
function randomBytes(size, callback) {
  const bytes = fromBytes(webcrypto.getRandomValues(new Uint8Array(size)));
  return callback ? void setImmediate(callback, null, bytes) : bytes;
}

module.exports = {
  createHash: (/** @type {string} */ algorithm) => new Hash(algorithm),
  /**
   * @param {string} algorithm
   * @param {string | ArrayBufferView} key
   */
  createHmac: (algorithm, key) => new Hash(algorithm, new Uint8Array(toBytes(key))),
  getHashes: () => [...ALGORITHMS],
  getRandomValues: webcrypto.getRandomValues,
  Hash,
  /**
   * @param {string} algorithm
   * @param {string | ArrayBufferView} data
   * @param {BufferEncoding | "buffer"} [encoding]
   */
  hash: (algorithm, data, encoding = "hex") => new Hash(algorithm).update(data).digest(encoding),
  randomBytes,
  /** @param {ArrayBufferView} buffer */
  randomFillSync(buffer, offset = 0, size = buffer.byteLength - offset) {
    webcrypto.getRandomValues(toBytes(buffer).subarray(offset, offset + size));
    return buffer;
  },
  randomUUID: webcrypto.randomUUID,
  subtle: webcrypto.subtle,
  webcrypto,
};
