// The one copy of the package that `node:stream` and its converters to the web's streams build on.

/** @type {typeof import("node:stream")} */
const stream = /** @type {any} */ (require("readable-stream"));

module.exports = stream;
