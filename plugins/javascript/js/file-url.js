// Converts between paths and `file:` URLs, without loading the URL parser.

const { coded } = require("./errors");

/** @param {string} path An absolute path. */
function toFileHref(path) {
  return `file://${encodeURI(path.toWellFormed()).replace(/[#?]/g, encodeURIComponent)}`;
}

/** @param {string | { href: string }} url */
function fromFileUrl(url) {
  const href = typeof url === "string" ? url : url.href;
  const match = /^file:(?:\/\/([^/]*))?([^?#]*)/i.exec(href);
  if (!match) throw coded("ERR_INVALID_URL_SCHEME", "The URL must be of scheme file", TypeError);
  const [, host, path] = match;
  if (host && host !== "localhost") {
    const message = 'File URL host must be "localhost" or empty';
    throw coded("ERR_INVALID_FILE_URL_HOST", message, TypeError);
  }
  if (/%2f/i.test(path)) {
    const message = "File URL path must not include encoded / characters";
    throw coded("ERR_INVALID_FILE_URL_PATH", message, TypeError);
  }
  return decodeURIComponent(path) || "/";
}

module.exports = { fromFileUrl, toFileHref };
