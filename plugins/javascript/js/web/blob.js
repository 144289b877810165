// `Blob` and `File`, held in memory.

const { toBytes } = require("../fs/arguments");
const { TextDecoder } = require("./text");

/** @type {WeakMap<object, Uint8Array<ArrayBuffer>>} Each blob's bytes. */
const contents = new WeakMap();

class Blob {
  /**
   * @param {Iterable<unknown>} [parts]
   * @param {{ type?: string }} [options]
   */
  constructor(parts = [], { type = "" } = {}) {
    const bytes = concatenate(parts);
    contents.set(this, bytes);
    this.size = bytes.length;
    this.type = `${type}`.toLowerCase();
  }

  get [Symbol.toStringTag]() {
    return "Blob";
  }
  async arrayBuffer() {
    return concatenate([this]).buffer;
  }
  async bytes() {
    return concatenate([this]);
  }
  async text() {
    return new TextDecoder().decode(contents.get(this));
  }
  stream() {
    return require("./streams").streamOf(concatenate([this]));
  }
  /**
   * @param {number} [start]
   * @param {number} [end]
   * @param {string} [type]
   */
  slice(start, end, type) {
    return new Blob([contents.get(this)?.subarray(start, end)], { type });
  }
}

class File extends Blob {
  /**
   * @param {Iterable<unknown>} parts
   * @param {string} name
   * @param {{ type?: string, lastModified?: number }} [options]
   */
  constructor(parts, name, options = {}) {
    super(parts, options);
    this.name = `${name}`;
    this.lastModified = options.lastModified ?? Date.now();
  }

  get [Symbol.toStringTag]() {
    return "File";
  }
}

/**
 * A new array of the bytes of blobs, buffers and views. Anything else counts as its text.
 * @param {Iterable<any>} parts
 */
function concatenate(parts) {
  const pieces = Array.from(parts, (part) => {
    if (part instanceof ArrayBuffer) return new Uint8Array(part);
    return contents.get(part) ?? toBytes(ArrayBuffer.isView(part) ? part : `${part}`);
  });
  const whole = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}

module.exports = { Blob, concatenate, File };
