// `node:url`.

const { invalidArgument } = require("../errors");
const { fromFileUrl, toFileHref } = require("../file-url");
const { lateFunctions } = require("../lazy-members");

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

/** @param {URL} url */
function urlToHttpOptions(url) {
  const { protocol, hash, search, pathname, href, port, username, password } = url;
  const hostname = url.hostname.replace(/^\[(.*)\]$/, "$1");
  const path = pathname + search;
  const auth = `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
  return Object.assign(
    Object.create(null),
    { protocol, hostname, hash, search, pathname, path, href },
    port && { port: Number(port) },
    (username || password) && { auth },
  );
}

const { URL, URLSearchParams } = require("../web/url");
const legacy = () => require("../legacy-url");

/** Stands for the class of what `parse` returns, so that importing it does not load the parser. */
function Url() {
  return new (legacy().Url)();
}
Object.defineProperty(Url, Symbol.hasInstance, {
  value: (/** @type {unknown} */ value) => value instanceof legacy().Url,
});

module.exports = {
  ...lateFunctions(
    ["domainToASCII", "domainToUnicode", "format", "parse", "resolve", "resolveObject"],
    legacy,
  ),
  fileURLToPath,
  pathToFileURL,
  Url,
  URL,
  URLSearchParams,
  urlToHttpOptions,
};
