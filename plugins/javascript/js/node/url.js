// `node:url`, without the legacy parser.

const { invalidArgument } = require("../errors");
const { fromFileUrl, toFileHref } = require("../file-url");
const { URL, URLSearchParams } = require("../web/url");

/** @param {string | URL} url */
function fileURLToPath(url) {
  if (typeof url !== "string" && typeof url?.href !== "string") {
    throw invalidArgument("path", "a string or a URL", url);
  }
  return fromFileUrl(typeof url === "string" ? new URL(url) : url);
}

/** @param {string} path */
function pathToFileURL(path) {
  const absolute = require("./path").resolve(path);
  const slash = path.endsWith("/") && absolute !== "/" ? "/" : "";
  return new URL(toFileHref(absolute + slash));
}

module.exports = { fileURLToPath, pathToFileURL, URL, URLSearchParams };
