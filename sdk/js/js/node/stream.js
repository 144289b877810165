/** @type {typeof import("node:stream")} */
const stream = /** @type {any} */ (require("readable-stream"));

module.exports = stream;
