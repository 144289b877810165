// Turns what an adapter says into the records of `plugin.wit`. Gaps that the host can repair, with
// a notice, are passed on to it.

const { describeValue, misshapen } = require("./errors");
const { toFacts } = require("./facts");
const native = require("./native");

/**
 * @param {any} adapter
 * @param {string} entry
 */
function toInfo(adapter, entry) {
  const manifest = adapter.name ? {} : manifestOf(entry);
  const { capabilities } = adapter;
  return {
    name: String(adapter.name || manifest.name || nameOf(entry)),
    version: String(adapter.version ?? manifest.version ?? "0.0.0"),
    description: String(adapter.description ?? manifest.description ?? ""),
    capabilities: capabilities ? toStrings(capabilities) : ["context"],
  };
}

/**
 * Reads the `package.json` of the package that `entry` belongs to. That of the project does not
 * describe a loose module in it.
 * @param {string} entry
 * @returns {{ name?: unknown, version?: unknown, description?: unknown }}
 */
function manifestOf(entry) {
  const names = entry.split("/").slice(0, -1);
  for (; names.length > 1 && names.at(-1) !== "node_modules"; names.pop()) {
    const folder = names.join("/");
    if (folder === "/workspace" && !/^\/workspace\/index\.\w+$/.test(entry)) break;
    try {
      return JSON.parse(native.readSource(`${folder}/package.json`)) ?? {};
    } catch {
      // The defaults serve where there is no usable manifest.
    }
  }
  return {};
}

/** @param {string} entry */
function nameOf(entry) {
  const [file, folder, mount] = entry.split("/").reverse();
  const stem = file.replace(/(?<=.)\.[^.]*$/, "");
  return stem === "index" && mount ? folder : stem;
}

/**
 * An adapter may have a member called `needs` for its own ends, so only a record counts.
 * @param {any} given
 */
function toNeeds(given) {
  const needs = isRecord(given) ? given : {};
  /** @param {string} key */
  const entries = (key) => {
    const value = needs[key] ?? {};
    if (!isRecord(value)) throw misshapen(`needs.${key}`, "an object", value);
    return Array.isArray(value) ? value.map((name) => [`${name}`]) : Object.entries(value);
  };
  /** @param {string} key */
  const limit = (key) => {
    if (needs[key] === undefined || typeof needs[key] === "number") return needs[key];
    throw misshapen(`needs.${key}`, "a number", needs[key]);
  };
  return {
    hosts: entries("hosts").map(([host, headers]) => ({ host, headers: toStrings(headers) })),
    post: Boolean(needs.post),
    ignoredPaths: toStrings(needs.ignoredPaths),
    fuel: limit("fuel"),
    timeoutSeconds: limit("timeoutSeconds"),
    memoryMib: limit("memoryMib"),
    settings: entries("settings").map(([name, about]) => ({
      name,
      description: String(isRecord(about) ? (about.description ?? "") : (about ?? "")),
      required: Boolean(about?.required),
    })),
  };
}

/**
 * @param {any} result
 * @param {string} method
 */
function toRetrieval(result, method) {
  if (!Array.isArray(result?.snippets)) {
    const found =
      isRecord(result) && !Array.isArray(result)
        ? `an object whose \`snippets\` is ${describeValue(result.snippets)}`
        : describeValue(result);
    throw new TypeError(`\`${method}\` must return \`{ snippets: [...] }\`, not ${found}`);
  }
  return {
    snippets: Array.from(result.snippets, toSnippet),
    truncated: Boolean(result.truncated),
    warnings: toStrings(result.warnings),
    facts: toFacts(result),
  };
}

/**
 * @param {any} snippet
 * @param {number} index
 */
function toSnippet(snippet, index) {
  if (!isRecord(snippet)) throw misshapen(`snippets[${index}]`, "an object", snippet);
  const { path, text, reason, confidence, stale, provenance, lines } = snippet;
  if (typeof text !== "string") throw misshapen(`snippets[${index}].text`, "a string", text);
  if (typeof (path ?? "") !== "string")
    throw misshapen(`snippets[${index}].path`, "a string", path);
  return {
    path: path ?? "",
    text,
    reason: String(reason ?? ""),
    confidence: typeof confidence === "number" ? confidence : NaN,
    stale: Boolean(stale),
    provenance: toStrings(provenance),
    lines: lines === undefined || lines === null ? undefined : toLines(lines, index),
  };
}

/**
 * @param {unknown} lines
 * @param {number} index
 */
function toLines(lines, index) {
  if (!Array.isArray(lines) || lines.length !== 2) {
    throw misshapen(`snippets[${index}].lines`, "`[first, last]`", lines);
  }
  // No line has the number 0, so the host reports it.
  return Array.from(lines, (line) => (line === line >>> 0 ? line : 0));
}

/**
 * @param {any} value A list, a lone item or nothing.
 * @returns {string[]}
 */
function toStrings(value) {
  if (value === undefined || value === null) return [];
  const items = isRecord(value) && Symbol.iterator in value ? [...value] : [value];
  return items.filter((item) => item !== undefined && item !== null).map(String);
}

/**
 * @param {unknown} value
 * @returns {boolean}
 */
function isRecord(value) {
  return typeof value === "object" && value !== null;
}

module.exports = { toInfo, toNeeds, toRetrieval };
