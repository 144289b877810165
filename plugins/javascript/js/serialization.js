// `v8.serialize` and `v8.deserialize`. The bytes are not in V8's format, so only these read them.

const portable = require("@ungap/structured-clone");
const native = require("./native");

module.exports = {
  deserialize: (/** @type {Uint8Array} */ bytes) =>
    portable.deserialize(JSON.parse(native.decodeUtf8(bytes))),
  serialize: (/** @type {unknown} */ value) =>
    Buffer.from(JSON.stringify(portable.serialize(value))),
};
