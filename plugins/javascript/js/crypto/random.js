// The random values of `node:crypto`.

const { coded } = require("../errors");
const { fromBytes } = require("../fs/arguments");
const { crypto: webcrypto } = require("../web/crypto");
const { bytesOf } = require("../web/crypto-arguments");

const RANGE = 2 ** 48;

/**
 * @param {number} size
 * @param {(error: null, bytes: Buffer) => void} [callback]
 */
function randomBytes(size, callback) {
  const bytes = fromBytes(webcrypto.getRandomValues(new Uint8Array(size)));
  return callback ? void setImmediate(callback, null, bytes) : bytes;
}

/** @param {ArrayBuffer | ArrayBufferView} buffer */
function randomFillSync(buffer, offset = 0, size = buffer.byteLength - offset) {
  webcrypto.getRandomValues(bytesOf(buffer).subarray(offset, offset + size));
  return buffer;
}

/**
 * @param {ArrayBuffer | ArrayBufferView} buffer
 * @param {any[]} rest An offset and a size, which may be left out, and a callback.
 */
function randomFill(buffer, ...rest) {
  const callback = rest.pop();
  setImmediate(callback, null, randomFillSync(buffer, ...rest));
}

/** @param {any[]} args The least value, which may be left out, a bound, and perhaps a callback. */
function randomInt(...args) {
  const callback = typeof args.at(-1) === "function" ? args.pop() : undefined;
  const [least, bound] = args.length > 1 ? args : [0, args[0]];
  const count = bound - least;
  if (!(Number.isInteger(count) && count > 0 && count <= RANGE)) {
    throw coded("ERR_OUT_OF_RANGE", 'The value of "max" is out of range', RangeError);
  }
  let drawn;
  // Values in the last, partial lap would favour the small results.
  do drawn = randomBytes(6).readUIntBE(0, 6);
  while (drawn >= RANGE - (RANGE % count));
  const value = least + (drawn % count);
  return callback ? void setImmediate(callback, undefined, value) : value;
}

module.exports = {
  pseudoRandomBytes: randomBytes,
  randomBytes,
  randomFill,
  randomFillSync,
  randomInt,
};
