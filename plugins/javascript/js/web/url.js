// `URL` and `URLSearchParams`.

const { refuseMissing } = require("../errors");

/** @type {typeof globalThis.URL} */
const URL = require("core-js-pure/stable/url");
/** @type {typeof globalThis.URLSearchParams} */
const URLSearchParams = require("core-js-pure/stable/url-search-params");

refuseMissing(URL, "URL", ["createObjectURL", "revokeObjectURL"]);

module.exports = { URL, URLSearchParams };
