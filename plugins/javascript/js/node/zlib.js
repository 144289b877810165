// `node:zlib`. Each kind of conversion comes as a stream, a function with a callback, and a plain one.

const { converter } = require("../compression");
const { fromBytes, toBytes } = require("../fs/arguments");
const { streamLazily } = require("../lazy-base");
const native = require("../native");

const { codes } = require("unenv/node/internal/zlib/codes");
const constants = { ...require("unenv/node/internal/zlib/constants") };

/** @typedef {import("node:zlib").ZlibOptions} Options */
/** @typedef {string | ArrayBuffer | ArrayBufferView} Input */
/** @typedef {(error: unknown, output?: Buffer) => void} Callback */

const KINDS = [
  "BrotliCompress",
  "BrotliDecompress",
  "Deflate",
  "DeflateRaw",
  "Gunzip",
  "Gzip",
  "Inflate",
  "InflateRaw",
  "Unzip",
];

const NOTHING = new Uint8Array();

/** Written in place of data, so that a flush waits for its turn. */
const FLUSH = fromBytes(NOTHING);

class Zlib {
  bytesWritten = 0;
  #kind;
  #options;
  #convert;

  static {
    streamLazily(this, "Transform");
  }

  /**
   * @param {string} kind
   * @param {Options} [options]
   */
  constructor(kind, options) {
    this.#kind = kind;
    this.#options = options;
    this.#convert = converter(kind, options);
  }

  /**
   * @this {import("node:stream").Transform}
   * @param {any[]} args A kind of flush, which makes no difference here, and a callback.
   */
  flush(...args) {
    const callback = args.find((arg) => typeof arg === "function");
    if (!this.writableEnded) this.write(FLUSH, callback);
    else if (callback) setImmediate(callback);
  }
  /**
   * @this {import("node:stream").Transform}
   * @param {() => void} [callback]
   */
  close(callback) {
    if (callback) setImmediate(callback);
    this.destroy();
  }
  reset() {
    this.#convert = converter(this.#kind, this.#options);
  }
  /**
   * @param {Buffer} chunk
   * @param {string} _
   * @param {Callback} done
   */
  _transform(chunk, _, done) {
    this.bytesWritten += chunk.length;
    this.#pass(chunk, chunk === FLUSH || this.#options?.flush ? "flush" : "more", done);
  }
  /** @param {Callback} done */
  _flush(done) {
    const isCompressing = /^(Gzip|Deflate)/.test(this.#kind);
    // An empty response is no damaged one.
    if (!isCompressing && !this.bytesWritten) done(null);
    else this.#pass(NOTHING, lastStep(this.#options), done);
  }
  /**
   * @param {Uint8Array} bytes
   * @param {"more" | "flush" | "end"} step
   * @param {Callback} done
   */
  #pass(bytes, step, done) {
    let output;
    try {
      output = this.#convert(bytes, step);
    } catch (error) {
      return done(error);
    }
    done(null, output.length ? fromBytes(output) : undefined);
  }
}

/**
 * HTTP clients set `finishFlush`, to accept input that has been cut short.
 * @param {Options} [options]
 */
function lastStep(options) {
  const { Z_FINISH, Z_SYNC_FLUSH, BROTLI_OPERATION_FLUSH } = constants;
  /** @type {number[]} */
  const lenient = [Z_SYNC_FLUSH, BROTLI_OPERATION_FLUSH];
  return lenient.includes(options?.finishFlush ?? Z_FINISH) ? "flush" : "end";
}

/** @param {Input} input */
function bytesOf(input) {
  return input instanceof ArrayBuffer ? new Uint8Array(input) : toBytes(input);
}

/** @param {string} kind */
function exportsFor(kind) {
  const Class = class extends Zlib {
    /** @param {Options} [options] */
    constructor(options) {
      super(kind, options);
    }
  };
  Object.defineProperty(Class, "name", { value: kind });

  /**
   * @param {Input} input
   * @param {Options} [options]
   */
  const convert = (input, options) =>
    fromBytes(converter(kind, options)(bytesOf(input), lastStep(options)));

  /**
   * @param {Input} input
   * @param {any[]} rest Options, which may be left out, and a callback.
   */
  function convertLater(input, ...rest) {
    const callback = rest.pop();
    try {
      setImmediate(callback, null, convert(input, rest[0]));
    } catch (error) {
      setImmediate(callback, error);
    }
  }

  const name = kind[0].toLowerCase() + kind.slice(1);
  return {
    [kind]: Class,
    [`create${kind}`]: (/** @type {Options} */ options) => new Class(options),
    [name]: convertLater,
    [`${name}Sync`]: convert,
  };
}

const zlib = Object.assign({ codes, constants }, ...KINDS.map(exportsFor));
zlib.crc32 = (/** @type {Input} */ input, start = 0) => native.crc32(bytesOf(input), start) >>> 0;
// Older packages read the constants from the module itself.
for (const [name, value] of Object.entries(constants)) {
  if (!name.startsWith("BROTLI")) Object.defineProperty(zlib, name, { value });
}

module.exports = zlib;
