// The one copy of the package that `node:stream` and its converters to the web's streams build on.
// The package itself exports `Readable`, where Node's module is `Stream`.

/** @type {typeof import("node:stream")} */
const stream = /** @type {any} */ (require("readable-stream")).Stream;

module.exports = stream;
