// The module `proagent:host`. `proagent.d.ts` documents it.

const { invalidArgument } = require("./errors");
const native = require("./native");

/** @typedef {typeof import("proagent:host")} Host */

const MAX_PAGE = 10_000;
// A reply holds only so many outlines, so more paths than this would be sent in vain.
const OUTLINES_PER_CALL = 256;
const DEPENDENCIES_PER_CALL = 4096;
const MAX_U32 = 2 ** 32 - 1;
/** @type {import("proagent:adapter").ReferenceKind[]} */
const ROLES_IN_CODE = ["definition", "declaration", "import", "call", "use", "implementation"];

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

/**
 * @param {string} name
 * @param {unknown} value
 */
function pathList(name, value) {
  if (!Array.isArray(value)) throw invalidArgument(name, "an array of paths", value);
  return value.map((path, index) => string(`${name}[${index}]`, path));
}

/**
 * The checked options that most requests share.
 * @param {unknown} scopes
 * @param {unknown} limit
 */
function bounds(scopes = [], limit = 10) {
  return { scopes: pathList("scopes", scopes), limit: count("limit", limit) };
}

/** @type {Host["files"]} */
const files = {
  page({ scopes, after, limit = MAX_PAGE } = {}) {
    after = after === undefined ? after : string("after", after);
    return call({ page: { after, ...bounds(scopes, limit) } });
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
  find(text, { scopes, limit } = {}) {
    return call({ find: { text: string("text", text), ...bounds(scopes, limit) } });
  },
  passages(text, { scopes, limit } = {}) {
    return call({ passages: { text: string("text", text), ...bounds(scopes, limit) } });
  },
  quotes(text, { scopes, limit } = {}) {
    return call({ quotes: { text: string("text", text), ...bounds(scopes, limit) } });
  },
  citations(text, { scopes = [] } = {}) {
    return call({ citations: { text: string("text", text), scopes: pathList("scopes", scopes) } });
  },
  purposes(paths) {
    paths = pathList("paths", paths);
    const pages = [];
    for (let start = 0; start < paths.length; start += MAX_PAGE) {
      pages.push(call({ purposes: paths.slice(start, start + MAX_PAGE) }));
    }
    return pages.flat();
  },
  words(texts) {
    if (!Array.isArray(texts)) throw invalidArgument("texts", "an array of strings", texts);
    return call({ words: Array.from(texts, (text, index) => string(`texts[${index}]`, text)) });
  },
  classify: (text) => call({ classify: string("text", text) }),
};

/** @type {Host["history"]} */
const history = {
  head: () => call("head"),
  log({ scopes, skip = 0, limit = 100 } = {}) {
    return call({ log: { skip: count("skip", skip), ...bounds(scopes, limit) } });
  },
  find(text, { scopes, limit } = {}) {
    return call({ commits: { text: string("text", text), ...bounds(scopes, limit) } });
  },
  trace(path, first, last) {
    path = string("path", path);
    return call({ trace: { path, first: count("first", first), last: count("last", last) } });
  },
  diff: (range) => call({ diff: { range: range === undefined ? null : string("range", range) } }),
};

/**
 * @param {string} name
 * @param {any} value A name, a place or a definition.
 */
function target(name, value) {
  if (typeof value === "string") return { name: string(name, value), line: 0 };
  return {
    path: string(`${name}.path`, value?.path),
    name: string(`${name}.name`, value.name),
    line: count(`${name}.line`, value.line ?? value.signatureFirst ?? 0),
  };
}

/** @param {unknown} value */
function targetList(value) {
  if (!Array.isArray(value)) throw invalidArgument("targets", "an array", value);
  return value.map((it, index) => target(`targets[${index}]`, it));
}

/** @type {Host["syntax"]} */
const syntax = {
  outline: (path) => syntax.outlines([string("path", path)])[0],
  outlines(paths) {
    paths = pathList("paths", paths);
    /** @type {import("proagent:host").Outline[]} */
    const outlines = [];
    while (outlines.length < paths.length) {
      const rest = paths.slice(outlines.length, outlines.length + OUTLINES_PER_CALL);
      outlines.push(...call({ outlines: rest }));
    }
    return outlines;
  },
  definitions(name, { scopes, limit } = {}) {
    return call({ definitions: { name: string("name", name), ...bounds(scopes, limit) } });
  },
  definitionsAt(lines) {
    if (!Array.isArray(lines)) throw new TypeError("`lines` must be an array");
    const pairs = lines.map((it) => [string("path", it?.path), count("line", it?.line)]);
    return call({ definitionsAt: pairs });
  },
  dependencies(paths, { byName } = {}) {
    paths = pathList("paths", paths);
    /** @type {import("proagent:host").FileDependencies[]} */
    const found = [];
    while (found.length < paths.length) {
      const rest = paths.slice(found.length, found.length + DEPENDENCIES_PER_CALL);
      found.push(...call({ dependencies: { paths: rest, byName: Boolean(byName) } }));
    }
    return found;
  },
  users: (paths) => call({ users: pathList("paths", paths) }),
  definingFiles(name, { scopes } = {}) {
    return call({ definingFiles: { name: string("name", name), scopes: bounds(scopes).scopes } });
  },
  similarNames(name, { scopes, limit } = {}) {
    return call({ similarNames: { name: string("name", name), ...bounds(scopes, limit) } });
  },
  references(name, { scopes, limit = 100, withMentions } = {}) {
    const wanted = { name: string("name", name), withMentions: Boolean(withMentions) };
    return call({ references: { ...wanted, ...bounds(scopes, limit) } });
  },
  landmarks: ({ scopes, limit } = {}) => call({ landmarks: bounds(scopes, limit) }),
  links(targets, { scopes, limit = 100, roles = ROLES_IN_CODE } = {}) {
    if (!Array.isArray(roles)) throw invalidArgument("roles", "an array", roles);
    const wanted = { targets: targetList(targets), roles: roles.map((it) => string("roles", it)) };
    return call({ links: { ...wanted, ...bounds(scopes, limit) } });
  },
  callees: (targets) => call({ callees: targetList(targets) }),
  implementations(of, { scopes = [] } = {}) {
    const wanted = { target: target("target", of), scopes: pathList("scopes", scopes) };
    return call({ implementations: wanted });
  },
  wantedRoles: () => call("wantedRoles"),
};

module.exports = { files, history, search, syntax, settings: call("settings") };
