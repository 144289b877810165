// ES modules. The engine calls `resolveImport`, `sourceOf` and `fillMeta` for each import.

const { fromFileUrl, toFileHref } = require("../file-url");
const native = require("../native");
const { noticeRegExpStatics } = require("../regexp-statics");
const { folderOf, formatOf, isMain, readSource, resolve } = require("./resolve");

/** The name of the modules that the runtime writes, whose imports are already resolved. */
const GENERATED = "runtime:import";

/** @type {[importer: string, specifier: string, id: string][]} */
const imports = [];

/** @type {Map<string, string>} The file of each module whose name also has a query or a fragment. */
const files = new Map();

/** @param {string} name The engine's name for a module. */
function fileOf(name) {
  return files.get(name) ?? name;
}

/**
 * Starts a module. Its exports become the `namespace` member of the second result.
 * @param {string} id
 */
function evaluate(id) {
  return evaluateGenerated(`export * as namespace from ${JSON.stringify(id)};`);
}

/** @param {string} source */
function evaluateGenerated(source) {
  try {
    return native.evaluateModule(GENERATED, source);
  } catch (error) {
    throw require("./blame").blameMissingExport(error, imports);
  }
}

/**
 * @param {string} specifier
 * @param {string} importerName
 */
function resolveImport(specifier, importerName) {
  if (importerName === GENERATED) return specifier;
  const importer = fileOf(importerName);
  try {
    // Code from `eval` or `new Function` has no file.
    const folder = importer.startsWith("/") ? folderOf(importer) : "/workspace";
    const id = resolve(toPath(specifier), folder, "import", importer);
    // This refuses what cannot be loaded, while the importer is still known.
    const format = formatOf(id);
    imports.push([importer, specifier, id]);
    // Another query makes another module, which is how a linter reads a changed configuration.
    const query = /^(?:file:|[./])[^?#]*(.*)/.exec(specifier)?.[1];
    if (!query || format !== "module") return id;
    files.set(id + query, id);
    return id + query;
  } catch (error) {
    throw require("./blame").blame(error, importer, specifier);
  }
}

/**
 * Decodes a specifier that is a URL, as relative and absolute ones are.
 * @param {string} specifier
 */
function toPath(specifier) {
  if (specifier.startsWith("file:")) return fromFileUrl(specifier);
  return /^[./].*%[\da-f]{2}/i.test(specifier) ? decodeURIComponent(specifier) : specifier;
}

/** @param {string} name */
function sourceOf(name) {
  const id = fileOf(name);
  const format = formatOf(id);
  if (format === "module") {
    const source = readSource(id);
    noticeRegExpStatics(source);
    return source;
  }
  if (format === "builtin") return facade(require("./builtins").exportNames(id));
  return facade(format === "json" ? [] : require("./commonjs").exportNames(id));
}

/**
 * Writes an ES module that presents one of another kind.
 * @param {Iterable<string>} names
 */
function facade(names) {
  const named = [...names]
    .filter((name) => name !== "default")
    .map((name) => JSON.stringify(name))
    .map((name, at) => `const _${at} = all?.[${name}]; export { _${at} as ${name} };`);
  return `const all = import.meta.load(); export default all; ${named.join("")}`;
}

/**
 * @param {string} name
 * @param {Record<string, unknown>} meta
 */
function fillMeta(name, meta) {
  const id = fileOf(name);
  const format = formatOf(id);
  if (format === "builtin") {
    meta.load = () => require("./builtins").load(id);
  } else if (format !== "module") {
    meta.load = () => require("./commonjs").load(id);
  } else {
    meta.url = toFileHref(id) + name.slice(id.length);
    meta.main = isMain(name);
    meta.filename = id;
    meta.dirname = folderOf(id);
    meta.resolve = (/** @type {string} */ specifier) => {
      if (/^(\.{0,2}\/|file:)/.test(specifier)) return new URL(specifier, toFileHref(id)).href;
      const found = resolve(specifier, folderOf(id), "import", id);
      return found.startsWith("/") ? toFileHref(found) : found;
    };
  }
}

/** The list only serves to explain a failure to link, so a long-lived server need not keep it. */
function forgetImports() {
  imports.length = 0;
}

module.exports = { evaluate, evaluateGenerated, fillMeta, forgetImports, resolveImport, sourceOf };
