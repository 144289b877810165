// `TextEncoder`, and `TextDecoder` for UTF-8, UTF-16 and Latin-1.

const { coded } = require("../errors");
const { fromBytes, toBytes } = require("../fs/arguments");
const native = require("../native");

/** @type {Record<string, string | undefined>} */
const ENCODINGS = {
  "utf-8": "utf-8",
  utf8: "utf-8",
  "utf-16": "utf-16le",
  "utf-16le": "utf-16le",
  "utf-16be": "utf-16be",
  ascii: "windows-1252",
  "iso-8859-1": "windows-1252",
  latin1: "windows-1252",
  "us-ascii": "windows-1252",
  "windows-1252": "windows-1252",
};

/** The web reads Latin-1 as Windows-1252, which has these from 0x80 to 0x9F. */
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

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
  /** The start of a character that the last chunk cut in two. */
  #held = new Uint8Array();
  #isAtStart = true;

  constructor(label = "utf-8", { fatal = false, ignoreBOM = false } = {}) {
    this.encoding = ENCODINGS[label.trim().toLowerCase()];
    this.fatal = fatal;
    this.ignoreBOM = ignoreBOM;
    if (!this.encoding) {
      const message = `The "${label}" encoding is not available in the proagent sandbox`;
      throw coded("ERR_ENCODING_NOT_SUPPORTED", message, RangeError);
    }
  }

  /** @param {ArrayBuffer | ArrayBufferView} [input] */
  decode(input = new Uint8Array(), { stream = false } = {}) {
    const chunk = input instanceof ArrayBuffer ? new Uint8Array(input) : toBytes(input);
    const bytes = new Uint8Array(this.#held.length + chunk.length);
    bytes.set(this.#held);
    bytes.set(chunk, this.#held.length);
    const end = stream ? this.#wholeLength(bytes) : bytes.length;
    this.#held = bytes.slice(end);

    const text = this.#convert(bytes.subarray(0, end));
    const dropsMark = this.#isAtStart && !this.ignoreBOM && text.startsWith("\ufeff");
    this.#isAtStart = !stream || (this.#isAtStart && text === "");
    return dropsMark ? text.slice(1) : text;
  }

  /** @param {Uint8Array} bytes */
  #wholeLength(bytes) {
    if (this.encoding === "utf-8") return wholeUtf8Length(bytes);
    if (this.encoding === "windows-1252") return bytes.length;
    const even = bytes.length & ~1;
    const highByte = bytes[even - (this.encoding === "utf-16le" ? 1 : 2)];
    return (highByte & 0xfc) === 0xd8 ? even - 2 : even;
  }

  /**
   * @param {Uint8Array} bytes May be overwritten.
   * @returns {string}
   */
  #convert(bytes) {
    if (this.encoding === "utf-8") {
      if (this.fatal && !native.isUtf8(bytes)) throw this.#invalid();
      return native.decodeUtf8(bytes);
    }
    if (this.encoding === "windows-1252") {
      const remap = (/** @type {string} */ char) => WINDOWS_1252[char.charCodeAt(0) - 0x80];
      return fromBytes(bytes, "latin1").replace(/[\x80-\x9f]/g, remap);
    }
    const units = fromBytes(bytes.subarray(0, bytes.length & ~1));
    const text = (this.encoding === "utf-16be" ? units.swap16() : units).toString("utf16le");
    const hasOddByte = bytes.length % 2 === 1;
    if (this.fatal && (hasOddByte || !text.isWellFormed())) throw this.#invalid();
    return text.toWellFormed() + (hasOddByte ? "\ufffd" : "");
  }

  #invalid() {
    const message = `The encoded data was not valid for encoding ${this.encoding}`;
    return coded("ERR_ENCODING_INVALID_ENCODED_DATA", message, TypeError);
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
