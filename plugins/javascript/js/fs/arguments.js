// The many forms in which `fs` takes paths, options and data.

const { viewBytes } = require("../bytes");
const { invalidArgument } = require("../errors");
const { fromFileUrl } = require("../file-url");
const native = require("../native");

/** @typedef {string | Uint8Array | URL} PathLike */
/** @typedef {string | null | undefined | Record<string, any>} Options An encoding or an object. */

/** @param {PathLike} path */
function toPath(path) {
  if (typeof path === "string") return path;
  if (path instanceof Uint8Array) return native.decodeUtf8(path);
  if (typeof path?.href === "string") return fromFileUrl(path);
  throw invalidArgument("path", "a string, a Buffer or a URL", path);
}

/**
 * @param {Options} options
 * @returns {Record<string, any>}
 */
function toOptions(options) {
  return typeof options === "string" ? { encoding: options } : (options ?? {});
}

/** @param {unknown} encoding */
function isUtf8(encoding) {
  return encoding === "utf8" || encoding === "utf-8";
}

/**
 * @param {unknown} data
 * @param {BufferEncoding | null} [encoding]
 * @returns {Uint8Array}
 */
function toBytes(data, encoding) {
  if (typeof data === "string") {
    if (!encoding || isUtf8(encoding)) return native.encodeUtf8(data);
    return require("../node/buffer").Buffer.from(data, encoding);
  }
  return viewBytes(data, "a string, a Buffer, a TypedArray or a DataView");
}

/**
 * Returns a string if there is an encoding, or else a Buffer on the same memory.
 * @param {Uint8Array} bytes
 * @param {BufferEncoding | "buffer" | null} [encoding]
 * @returns {any}
 */
function fromBytes(bytes, encoding) {
  if (isUtf8(encoding)) return native.decodeUtf8(bytes);
  const { Buffer } = require("../node/buffer");
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  return encoding && encoding !== "buffer" ? buffer.toString(encoding) : buffer;
}

module.exports = { fromBytes, isUtf8, toBytes, toOptions, toPath };
