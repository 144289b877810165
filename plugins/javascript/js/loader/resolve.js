// Turns specifiers into module ids: real paths, `node:` names and `proagent:host`.

const { coded, LIMITS, unavailable } = require("../errors");
const native = require("../native");

/** @type {Map<string, native.Format | undefined>} */
const formats = new Map();

/** @type {Map<string, string>} What each TypeScript module came to, as it is asked for twice. */
const translated = new Map();

/** @type {string | undefined} A server's program. An adapter is never the main module. */
let main;

/** @param {string} id */
function setMain(id) {
  main = id;
}

/** @param {string} id */
function isMain(id) {
  return id === main;
}

/** @param {string} path */
function isTypeScript(path) {
  return /\.[cm]?ts$/i.test(path);
}

/** @param {string} path */
function folderOf(path) {
  return path.slice(0, path.lastIndexOf("/")) || "/";
}

/**
 * @param {string} specifier
 * @param {string} folder
 * @param {"import" | "require"} kind
 * @param {string} [importer] The file in `folder` that asks, if one does.
 */
function resolve(specifier, folder, kind, importer = "") {
  if (/^(node|proagent):/.test(specifier)) {
    if (require("./builtins").isBuiltin(specifier)) return specifier;
    throw coded("ERR_UNKNOWN_BUILTIN_MODULE", `No such built-in module: ${specifier}`);
  }
  if (/^(https?|data):/.test(specifier)) {
    throw unavailable(`importing a \`${specifier.split(":")[0]}:\` URL`);
  }
  try {
    const [id, format] = isTypeScript(importer)
      ? native.resolve(importer, specifier, kind === "import", true)
      : native.resolve(folder, specifier, kind === "import", false);
    // TypeScript has `import` even in a package whose built modules will be CommonJS.
    if (!isTypeScript(id)) formats.set(id, format);
    return id;
  } catch (error) {
    if (!Array.isArray(error)) throw error;
    const [code, message] = error;
    if (code !== "MODULE_NOT_FOUND") throw coded(code, message);
    if (kind === "import" && isFolder(specifier, folder)) {
      throw coded("ERR_UNSUPPORTED_DIR_IMPORT", `Directory import '${specifier}' is not supported`);
    }
    throw coded(
      kind === "import" ? `ERR_${code}` : code,
      `Cannot find module '${specifier}'; ${likelyCause(specifier, folder)}`,
    );
  }
}

/** @param {string} path A module that the host names. */
function resolveEntry(path) {
  return resolve(`.${path.slice(path.lastIndexOf("/"))}`, folderOf(path), "import");
}

/**
 * @param {string} specifier
 * @param {string} folder
 */
function isFolder(specifier, folder) {
  try {
    const path = specifier.startsWith("/") ? specifier : `${folder}/${specifier}`;
    return /^[./]/.test(specifier) && native.kind(path, true) === 2;
  } catch {
    return false;
  }
}

/**
 * Says why a module that Node would find may be missing here.
 * @param {string} specifier
 * @param {string} folder
 */
function likelyCause(specifier, folder) {
  if (!/^[./#]/.test(specifier)) {
    return "proagent does not install dependencies, a package installed above the project's root cannot be seen, and a plugin with a grant sees only those in its `package.json`'s `dependencies`";
  }
  if (/^\/workspace(\/|$)/.test(specifier.startsWith("/") ? specifier : folder)) {
    return "if it exists, it may lie outside the project, or git may ignore it, which `proagent init --allow-read PATH` lifts";
  }
  return "a module outside the project sees the files beside it only if a `package.json` makes them one package";
}

/**
 * Says how to load a resolved module.
 * @param {string} id
 * @returns {native.Format}
 */
function formatOf(id) {
  if (!id.startsWith("/")) return "builtin";
  if (id.endsWith(".node")) throw unavailable(`the native addon \`${id}\``, LIMITS.addons);
  if (id.endsWith(".wasm")) throw unavailable(`importing the WebAssembly module \`${id}\``);
  if (id.endsWith(".tsx")) {
    throw coded("ERR_UNKNOWN_FILE_EXTENSION", `\`${id}\` has JSX; compile it to JavaScript`);
  }
  if (/\.mts$/i.test(id)) return "module";
  const format = formats.get(id) ?? require("./commonjs").detectFormat(id);
  formats.set(id, format);
  return format;
}

/**
 * Reads a module as the engine is to have it.
 * @param {string} path
 */
function readSource(path) {
  try {
    if (!isTypeScript(path)) return native.readScript(path);
    const source = translated.get(path) ?? translate(path);
    translated.set(path, source);
    return source;
  } catch (error) {
    if (!Array.isArray(error)) throw require("../fs/errors").systemError(error, "open", path);
    const [message, line] = error;
    const fault = new SyntaxError(message);
    fault.stack = `${fault}\n    at ${path}:${line}`;
    throw fault;
  }
}

/**
 * Node runs every module that is imported without `import type`, whether or not it is used. Two
 * kinds of import that `tsc` would remove must not run, since code that relies on that would fail:
 * those of what has only types, and those of unmarked types, which often form a cycle.
 * @param {string} path
 */
function translate(path) {
  return native.toJavaScript(path, native.readSource(path), (specifier, hasUnmarkedTypes) => {
    if (hasUnmarkedTypes && !native.hasVerbatimImports(path)) return false;
    try {
      return !/\.d\.[cm]?ts$/i.test(resolve(specifier, folderOf(path), "import", path));
    } catch {
      return false;
    }
  });
}

/** Makes the next import look at the files afresh. */
function forgetFiles() {
  native.forgetResolutions();
  translated.clear();
}

module.exports = {
  forgetFiles,
  folderOf,
  formatOf,
  isMain,
  readSource,
  resolve,
  resolveEntry,
  setMain,
};
