// Compresses or decompresses one stream, for `zlib` and the web's compression streams.

const { coded, unavailable } = require("./errors");
const native = require("./native");

const DEFAULT_LEVEL = 6;
const GZIP_MARK = 0x1f;

/**
 * @param {string} kind The name of one of `zlib`'s classes, such as `Gzip`.
 * @param {import("node:zlib").ZlibOptions} [options]
 * @returns {(bytes: Uint8Array, step: "more" | "flush" | "end") => Uint8Array}
 */
function converter(kind, options) {
  if (kind === "BrotliCompress") throw unavailable("compressing with Brotli");
  if (options?.dictionary) throw unavailable("compressing with a dictionary");
  const level = Number(options?.level) >= 0 ? Number(options?.level) : DEFAULT_LEVEL;
  /** @type {ReturnType<typeof native.converter> | undefined} */
  let convert;
  let total = 0;
  return (bytes, step) => {
    if (!convert && !bytes.length && step === "more") return bytes;
    const detected = bytes[0] === GZIP_MARK ? "Gunzip" : "Inflate";
    convert ??= native.converter(kind === "Unzip" ? detected : kind, level);
    let output;
    try {
      output = convert(bytes, step);
    } catch (message) {
      throw message === "short"
        ? Object.assign(coded("Z_BUF_ERROR", "unexpected end of file"), { errno: -5 })
        : Object.assign(coded("Z_DATA_ERROR", `${message}`), { errno: -3 });
    }
    total += output.length;
    if (total > (options?.maxOutputLength ?? Infinity)) {
      const message = `Cannot create a Buffer larger than ${options?.maxOutputLength} bytes`;
      throw coded("ERR_BUFFER_TOO_LARGE", message, RangeError);
    }
    return output;
  };
}

module.exports = { converter };
