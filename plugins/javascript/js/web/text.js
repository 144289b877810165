// `TextEncoder` and `TextDecoder`.

const { coded } = require("../errors");
const { toBytes } = require("../fs/arguments");
const native = require("../native");

class TextEncoder {
  encoding = "utf-8";

  encode(text = "") {
    return native.encodeUtf8(`${text}`);
  }
  /**
   * @param {string} text
   * @param {Uint8Array} target
   */
  encodeInto(text, target) {
    const start = native.encodeUtf8(text.slice(0, target.length + 1)).subarray(0, target.length);
    const fitting = start.subarray(0, wholeUtf8Length(start));
    target.set(fitting);
    return { read: native.decodeUtf8(fitting).length, written: fitting.length };
  }
}

class TextDecoder {
  #decode;

  constructor(label = "utf-8", { fatal = false, ignoreBOM = false } = {}) {
    this.fatal = Boolean(fatal);
    this.ignoreBOM = Boolean(ignoreBOM);
    const decoder = native.textDecoder(`${label}`, this.fatal, this.ignoreBOM);
    if (!decoder) {
      const message = `The "${label}" encoding is not supported`;
      throw coded("ERR_ENCODING_NOT_SUPPORTED", message, RangeError);
    }
    this.encoding = decoder[0];
    this.#decode = decoder[1];
  }

  /** @param {ArrayBuffer | ArrayBufferView} [input] */
  decode(input = new Uint8Array(), { stream = false } = {}) {
    const chunk = input instanceof ArrayBuffer ? new Uint8Array(input) : toBytes(input);
    const text = this.#decode(chunk, !stream);
    if (text !== undefined) return text;
    const message = `The encoded data was not valid for encoding ${this.encoding}`;
    throw coded("ERR_ENCODING_INVALID_ENCODED_DATA", message, TypeError);
  }
}

/**
 * Returns the length of `bytes` without a final character that is cut short.
 * @param {Uint8Array} bytes
 */
function wholeUtf8Length(bytes) {
  for (let back = 1; back <= Math.min(3, bytes.length); back++) {
    const byte = bytes[bytes.length - back];
    if (byte < 0x80) break;
    // A first byte has one leading 1 for each byte of its character.
    if (byte >= 0xc0) return Math.clz32(~(byte << 24)) > back ? bytes.length - back : bytes.length;
  }
  return bytes.length;
}

module.exports = { TextDecoder, TextEncoder };
