// The bytes of binary data, which `Buffer` and `fs` both need.

const { invalidArgument } = require("./errors");

/**
 * Returns a view of the same memory.
 * @param {unknown} data
 * @param {string} [expected] What the caller accepts, for the error.
 * @returns {Uint8Array}
 */
function viewBytes(data, expected = "a Buffer, a TypedArray or a DataView") {
  if (!ArrayBuffer.isView(data)) throw invalidArgument("data", expected, data);
  return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
}

module.exports = { viewBytes };
