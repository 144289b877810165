// `URL` and `URLSearchParams`.

/** @type {typeof globalThis.URL} */
const URL = require("core-js-pure/stable/url");
/** @type {typeof globalThis.URLSearchParams} */
const URLSearchParams = require("core-js-pure/stable/url-search-params");

module.exports = { URL, URLSearchParams };
