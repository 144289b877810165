// `URL` and `URLSearchParams`.

const { refuseMissing } = require("../errors");

// The package draws a number for its private keys, which would keep a start-up from being saved.
const { random } = Math;
Math.random = () => 0.5;
/** @type {typeof globalThis.URL} */
const URL = require("core-js-pure/stable/url");
/** @type {typeof globalThis.URLSearchParams} */
const URLSearchParams = require("core-js-pure/stable/url-search-params");
Math.random = random;

refuseMissing(URL, "URL", ["createObjectURL", "revokeObjectURL"]);

module.exports = { URL, URLSearchParams };
