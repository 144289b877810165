// AES, with which packages protect their own caches. All output comes from `final`.

const { cbc, ctr, gcm } = require("@noble/ciphers/aes.js");
const { coded, unavailable } = require("../errors");
const { fromBytes, toBytes } = require("../fs/arguments");
const { Buffer } = require("../node/buffer");
const { keyBytes } = require("./keys");

const TAG_BYTES = 16;

const NAMES = [128, 192, 256].flatMap((bits) =>
  ["cbc", "ctr", "gcm"].map((mode) => `aes-${bits}-${mode}`),
);

class Cipher {
  #isEncrypting;
  #mode;
  #key;
  #nonce;
  /** @type {Uint8Array[]} */
  #input = [];
  /** @type {Uint8Array} */
  #tag = new Uint8Array();
  /** @type {Uint8Array | undefined} */
  #associatedData;
  #pads = true;

  /**
   * @param {boolean} isEncrypting
   * @param {string} name
   * @param {unknown} key
   * @param {unknown} nonce
   */
  constructor(isEncrypting, name, key, nonce) {
    if (!NAMES.includes(name.toLowerCase())) throw unavailable(`the cipher \`${name}\``);
    const [, bits, mode] = name.toLowerCase().split("-");
    this.#isEncrypting = isEncrypting;
    this.#mode = mode;
    this.#key = new Uint8Array(keyBytes(key));
    this.#nonce = new Uint8Array(keyBytes(nonce));
    if (this.#key.length * 8 !== Number(bits)) {
      throw coded("ERR_CRYPTO_INVALID_KEYLEN", "Invalid key length", RangeError);
    }
  }

  /**
   * @param {unknown} data
   * @param {BufferEncoding} [inputEncoding]
   * @param {BufferEncoding} [outputEncoding]
   */
  update(data, inputEncoding, outputEncoding) {
    this.#input.push(new Uint8Array(toBytes(data, inputEncoding)));
    return fromBytes(new Uint8Array(), outputEncoding);
  }
  /** @param {BufferEncoding} [encoding] */
  final(encoding) {
    const cipher = this.#start();
    if (!this.#isEncrypting) {
      const input = new Uint8Array(Buffer.concat([...this.#input, this.#tag]));
      return fromBytes(cipher.decrypt(input), encoding);
    }
    const output = cipher.encrypt(new Uint8Array(Buffer.concat(this.#input)));
    if (this.#mode !== "gcm") return fromBytes(output, encoding);
    this.#tag = output.slice(-TAG_BYTES);
    return fromBytes(output.subarray(0, -TAG_BYTES), encoding);
  }
  #start() {
    if (this.#mode === "gcm") return gcm(this.#key, this.#nonce, this.#associatedData);
    if (this.#mode === "ctr") return ctr(this.#key, this.#nonce);
    return cbc(this.#key, this.#nonce, { disablePadding: !this.#pads });
  }
  getAuthTag() {
    return fromBytes(this.#tag.slice());
  }
  /**
   * @param {unknown} tag
   * @param {BufferEncoding} [encoding]
   */
  setAuthTag(tag, encoding) {
    this.#tag = new Uint8Array(toBytes(tag, encoding));
    return this;
  }
  /** @param {unknown} data */
  setAAD(data) {
    this.#associatedData = new Uint8Array(toBytes(data));
    return this;
  }
  setAutoPadding(pads = true) {
    this.#pads = pads;
    return this;
  }
}

/** @typedef {[name: string, key: unknown, nonce: unknown]} Settings */

module.exports = {
  createCipheriv: (/** @type {Settings} */ ...settings) => new Cipher(true, ...settings),
  createDecipheriv: (/** @type {Settings} */ ...settings) => new Cipher(false, ...settings),
  getCiphers: () => [...NAMES],
};
