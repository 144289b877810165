/** @type {typeof import("node:assert")} */
const assert = /** @type {any} */ (require("assert/"));

module.exports = assert;
