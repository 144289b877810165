// `node:crypto`: hashes and random values.

const { coded, unavailable } = require("../errors");
const { fromBytes, toBytes } = require("../fs/arguments");
const { streamLazily } = require("../lazy-base");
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
 * @param {number} size
 * @param {(error: null, bytes: Buffer) => void} [callback]
 */
function randomBytes(size, callback) {
  const bytes = fromBytes(webcrypto.getRandomValues(new Uint8Array(size)));
  return callback ? void setImmediate(callback, null, bytes) : bytes;
}

module.exports = {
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
    new Hash(algorithm, new Uint8Array(toBytes(key, options?.encoding)), options),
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
