// What a method and a header may consist of.

const { coded } = require("../errors");

/**
 * @param {unknown} name
 * @param {string} [label]
 */
function validateHeaderName(name, label = "Header name") {
  if (typeof name === "string" && /^[\w!#$%&'*+.^`|~-]+$/.test(name)) return;
  const message = `${label} must be a valid HTTP token ["${name}"]`;
  throw coded("ERR_INVALID_HTTP_TOKEN", message, TypeError);
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function validateHeaderValue(name, value) {
  if (value === undefined) {
    const message = `Invalid value "undefined" for header "${name}"`;
    throw coded("ERR_HTTP_INVALID_HEADER_VALUE", message, TypeError);
  }
  if (/[^\t\x20-\x7e\x80-\xff]/.test(`${value}`)) {
    throw coded("ERR_INVALID_CHAR", `Invalid character in header content ["${name}"]`, TypeError);
  }
}

module.exports = { validateHeaderName, validateHeaderValue };
