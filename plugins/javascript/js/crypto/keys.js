// Secret keys. There are no public or private ones: a plugin is not meant to hold credentials.

const { fromBytes, toBytes } = require("../fs/arguments");

class KeyObject {
  type = "secret";
  #bytes;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = new Uint8Array(bytes);
    this.symmetricKeySize = bytes.length;
  }

  get [Symbol.toStringTag]() {
    return "KeyObject";
  }
  /** @param {{ format?: string }} [options] */
  export(options) {
    const bytes = fromBytes(this.#bytes.slice());
    return options?.format === "jwk" ? { kty: "oct", k: bytes.toString("base64url") } : bytes;
  }
  /** @param {KeyObject} other */
  equals(other) {
    return this.export().equals(other.#bytes);
  }
}

/**
 * @param {unknown} key A key, or anything else that stands for bytes.
 * @param {BufferEncoding} [encoding]
 * @returns {Uint8Array}
 */
function keyBytes(key, encoding) {
  if (key instanceof KeyObject) return key.export();
  return key instanceof ArrayBuffer ? new Uint8Array(key) : toBytes(key, encoding);
}

/**
 * @param {unknown} key
 * @param {BufferEncoding} [encoding]
 */
function createSecretKey(key, encoding) {
  return new KeyObject(keyBytes(key, encoding));
}

module.exports = { createSecretKey, keyBytes, KeyObject };
