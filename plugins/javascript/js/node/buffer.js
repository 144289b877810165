// `node:buffer`: the `buffer` package, with native conversions and `base64url`.

const { viewBytes } = require("../bytes");
const { addLazily } = require("../lazy-members");
const native = require("../native");

/** @type {typeof import("node:buffer")} */
const portable = /** @type {any} */ (require("buffer/"));
const { Buffer } = portable;
/** @type {Record<string, (...args: any[]) => any>} */
const { byteLength, from, isEncoding } = /** @type {any} */ (Buffer);
const { toString, write } = Buffer.prototype;

/** @param {unknown} encoding */
function canonical(encoding) {
  const name = typeof encoding === "string" && encoding ? encoding.toLowerCase() : "utf8";
  return name === "utf-8" ? "utf8" : name;
}

/**
 * The package decodes both alphabets under one name.
 * @param {unknown} argument
 */
function asBase64(argument) {
  return canonical(argument) === "base64url" ? "base64" : argument;
}

/**
 * Decodes text natively. Returns undefined if it is untidy, which only the package forgives.
 * @param {string} text
 * @param {string} encoding
 */
function decode(text, encoding) {
  if (encoding === "utf8") return native.encodeUtf8(text);
  /** @type {any} TypeScript does not know `fromBase64` and `fromHex` yet. */
  const Bytes = Uint8Array;
  try {
    if (encoding === "hex") return Bytes.fromHex(text);
    if (encoding.startsWith("base64")) return Bytes.fromBase64(text, { alphabet: encoding });
  } catch {
    return undefined;
  }
}

Object.assign(Buffer, {
  /**
   * @param {unknown} value
   * @param {unknown} encoding
   * @param {unknown} length
   */
  from(value, encoding, length) {
    const bytes = typeof value === "string" && decode(value, canonical(encoding));
    if (bytes) return Object.setPrototypeOf(bytes, Buffer.prototype);
    return from(value, asBase64(encoding), length);
  },
  /** @param {Uint8Array} view */
  copyBytesFrom: (view, offset = 0, length = view.length) =>
    from(viewBytes(view.subarray(offset, offset + length))),
  /**
   * @param {unknown} value
   * @param {unknown} encoding
   */
  byteLength: (value, encoding) =>
    typeof value === "string" && canonical(encoding) === "utf8"
      ? native.utf8Length(value)
      : byteLength(value, asBase64(encoding)),
  isEncoding: (/** @type {unknown} */ encoding) => isEncoding(asBase64(encoding)),
});

/**
 * @this {Uint8Array}
 * @param {string} [encoding]
 */
Buffer.prototype.toString = function (encoding, start = 0, end = Infinity) {
  /** @type {any} TypeScript does not know `toBase64` and `toHex` yet. */
  const part = viewBytes(this).subarray(Math.max(0, start), Math.max(0, end));
  switch (canonical(encoding)) {
    case "utf8":
      return native.decodeUtf8(part);
    case "hex":
      return part.toHex();
    case "base64":
      return part.toBase64();
    case "base64url":
      return part.toBase64({ alphabet: "base64url", omitPadding: true });
    default:
      return toString.call(this, encoding, start, end);
  }
};

/**
 * @param {string} text
 * @param {unknown[]} rest
 */
Buffer.prototype.write = function (text, ...rest) {
  return write.call(this, text, ...rest.map(asBase64));
};

// Packages take this for the mark of a browser, and some then refuse to load.
Reflect.deleteProperty(Buffer, "TYPED_ARRAY_SUPPORT");

// Node has both spellings of these.
for (const name of ["readBigUInt64BE", "readBigUInt64LE", "writeBigUInt64BE", "writeBigUInt64LE"]) {
  Buffer.prototype[name.replace("UInt", "Uint")] = Buffer.prototype[name];
}

// Node does not document these, but parsers call them for speed.
for (const encoding of ["ascii", "base64", "base64url", "hex", "latin1", "ucs2", "utf8"]) {
  Object.assign(Buffer.prototype, {
    /** @param {number[]} range */
    [`${encoding}Slice`](...range) {
      return Reflect.apply(Buffer.prototype.toString, this, [encoding, ...range]);
    },
    /**
     * @this {Uint8Array}
     * @param {string} text
     */
    [`${encoding}Write`](text, offset = 0, length = Infinity) {
      const room = Math.min(length, this.length - offset);
      return Reflect.apply(Buffer.prototype.write, this, [text, offset, room, encoding]);
    },
  });
}

const MAX_STRING_LENGTH = 2 ** 30 - 1;

const exported = {
  ...portable,
  atob,
  btoa,
  constants: { MAX_LENGTH: portable.kMaxLength, MAX_STRING_LENGTH },
  kStringMaxLength: MAX_STRING_LENGTH,
  isAscii: (/** @type {ArrayBufferView} */ bytes) => viewBytes(bytes).every((byte) => byte < 0x80),
  isUtf8: (/** @type {ArrayBufferView} */ bytes) => native.isUtf8(viewBytes(bytes)),
};

module.exports = addLazily(exported, ["Blob", "File"], () => require("../web/blob"));
