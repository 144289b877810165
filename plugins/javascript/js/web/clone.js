// `structuredClone`.

const { deserialize, serialize } = require("@ungap/structured-clone");

module.exports = {
  structuredClone: (/** @type {unknown} */ value) => deserialize(serialize(value)),
};
