// `node:crypto`: hashes, random values and secret keys.

const { createSecretKey, keyBytes, KeyObject } = require("../crypto/keys");
const { coded, unavailable } = require("../errors");
const { fromBytes, toBytes } = require("../fs/arguments");
const { streamLazily } = require("../lazy-base");
const { lateFunctions } = require("../lazy-members");
const native = require("../native");
const { crypto: webcrypto } = require("../web/crypto");
const { normalizeAlgorithm } = require("../web/crypto-arguments");

const ALGORITHMS = ["md5", "sha1", "sha224", "sha256", "sha384", "sha512"];

class Hash {
  #algorithm;
  #key;
  /** @type {Uint8Array[] | undefined} The input so far, until `digest` is called. */
  #parts = [];
  /** @type {Uint8Array | undefined} */
  #result;
  #streamOptions;

  static {
    streamLazily(this, "Transform", (/** @type {Hash} */ hash) => hash.#streamOptions);
  }

  /**
   * @param {string} algorithm
   * @param {Uint8Array} [key] Makes it an HMAC.
   * @param {object} [streamOptions]
   */
  constructor(algorithm, key, streamOptions) {
    this.#streamOptions = streamOptions;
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
    const digest = this.#finish();
    this.#parts = this.#result = undefined;
    return fromBytes(digest, encoding);
  }
  /** The result is kept, because `digest` may follow the end of the stream. */
  #finish() {
    this.#result ??= native.digest(this.#algorithm, this.#input(), this.#key);
    return /** @type {Uint8Array} */ (this.#result).slice();
  }
  /**
   * @param {string | Uint8Array} chunk
   * @param {BufferEncoding} encoding
   * @param {() => void} done
   */
  _transform(chunk, encoding, done) {
    this.update(chunk, encoding);
    done();
  }
  /** @param {(error: null, digest?: Buffer) => void} done */
  _flush(done) {
    done(null, this.#parts && fromBytes(this.#finish()));
  }
}

/**
 * @param {ArrayBuffer | ArrayBufferView} left
 * @param {ArrayBuffer | ArrayBufferView} right
 */
function timingSafeEqual(left, right) {
  const [first, second] = [keyBytes(left), keyBytes(right)];
  if (first.length !== second.length) {
    const message = "Input buffers must have the same byte length";
    throw coded("ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH", message, RangeError);
  }
  return first.reduce((difference, byte, at) => difference | (byte ^ second[at]), 0) === 0;
}

module.exports = {
  ...require("../crypto/random"),
  ...lateFunctions(["createCipheriv", "createDecipheriv", "getCiphers"], () =>
    require("../crypto/ciphers"),
  ),
  ...lateFunctions(["hkdf", "hkdfSync", "pbkdf2", "pbkdf2Sync", "scrypt", "scryptSync"], () =>
    require("../crypto/derivation"),
  ),
  constants: { ...require("unenv/node/internal/crypto/constants") },
  /**
   * @param {string} algorithm
   * @param {object} [options]
   */
  createHash: (algorithm, options) => new Hash(algorithm, undefined, options),
  /**
   * @param {string} algorithm
   * @param {string | ArrayBufferView} key
   * @param {{ encoding?: BufferEncoding }} [options] The encoding is both the key's and the stream's.
   */
  createHmac: (algorithm, key, options) =>
    new Hash(algorithm, new Uint8Array(keyBytes(key, options?.encoding)), options),
  createSecretKey,
  getCurves: () => [],
  getFips: () => 0,
  getHashes: () => [...ALGORITHMS],
  getRandomValues: webcrypto.getRandomValues,
  Hash,
  /**
   * @param {string} algorithm
   * @param {string | ArrayBufferView} data
   * @param {BufferEncoding | "buffer"} [encoding]
   */
  hash: (algorithm, data, encoding = "hex") => new Hash(algorithm).update(data).digest(encoding),
  Hmac: Hash,
  KeyObject,
  randomUUID: webcrypto.randomUUID,
  subtle: webcrypto.subtle,
  timingSafeEqual,
  webcrypto,
};
