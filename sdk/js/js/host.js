// The module `proagent:host`. `proagent.d.ts` documents it.

const { invalidArgument } = require("./errors");
const native = require("./native");

/** @typedef {typeof import("proagent:host")} Host */

const MAX_PAGE = 10_000;
const MAX_U32 = 2 ** 32 - 1;

/** @param {unknown} request */
function call(request) {
  return JSON.parse(native.callService(JSON.stringify(request)));
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function string(name, value) {
  if (typeof value !== "string") throw invalidArgument(name, "a string", value);
  return value.toWellFormed();
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function count(name, value) {
  if (typeof value !== "number" || !(value >= 0)) {
    throw invalidArgument(name, "a number from 0 up", value);
  }
  return Math.min(Math.floor(value), MAX_U32);
}

/** @param {unknown} scopes */
function paths(scopes = []) {
  if (!Array.isArray(scopes)) throw invalidArgument("scopes", "an array of paths", scopes);
  return scopes.map((scope, index) => string(`scopes[${index}]`, scope));
}

/** @type {Host["files"]} */
const files = {
  page({ scopes, after, limit = MAX_PAGE } = {}) {
    after = after === undefined ? after : string("after", after);
    return call({ page: { scopes: paths(scopes), after, limit: count("limit", limit) } });
  },
  list({ scopes } = {}) {
    const pages = [];
    let page = files.page({ scopes });
    for (; page.length; page = files.page({ scopes, after: page.at(-1)?.path })) pages.push(page);
    return pages.flat();
  },
  text(path) {
    return native.callService(JSON.stringify({ text: string("path", path) }));
  },
};

/** @type {Host["search"]} */
const search = {
  find(text, { scopes, limit = 10 } = {}) {
    text = string("text", text);
    return call({ find: { text, scopes: paths(scopes), limit: count("limit", limit) } });
  },
};

/** @type {Host["history"]} */
const history = {
  head: () => call("head"),
  log({ scopes, skip = 0, limit = 100 } = {}) {
    [skip, limit] = [count("skip", skip), count("limit", limit)];
    return call({ log: { scopes: paths(scopes), skip, limit } });
  },
  find(text, { scopes, limit = 10 } = {}) {
    text = string("text", text);
    return call({ commits: { text, scopes: paths(scopes), limit: count("limit", limit) } });
  },
};

module.exports = { files, history, search, settings: call("settings") };
