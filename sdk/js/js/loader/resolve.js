// Turns specifiers into module ids: real paths, `node:` names and `proagent:host`.

const { coded, unavailable } = require("../errors");
const native = require("../native");

/** @type {Map<string, native.Format | undefined>} */
const formats = new Map();

/** @param {string} path */
function folderOf(path) {
  return path.slice(0, path.lastIndexOf("/")) || "/";
}

/**
 * @param {string} specifier
 * @param {string} folder
 * @param {"import" | "require"} kind
 */
function resolve(specifier, folder, kind) {
  if (/^(node|proagent):/.test(specifier)) {
    if (require("./builtins").isBuiltin(specifier)) return specifier;
    throw coded("ERR_UNKNOWN_BUILTIN_MODULE", `No such built-in module: ${specifier}`);
  }
  if (/^(https?|data):/.test(specifier)) {
    throw unavailable(`importing a \`${specifier.split(":")[0]}:\` URL`);
  }
  try {
    const [id, format] = native.resolve(folder, specifier, kind === "import");
    formats.set(id, format);
    return id;
  } catch (error) {
    if (!Array.isArray(error)) throw error;
    const [code, message] = error;
    if (code !== "MODULE_NOT_FOUND") throw coded(code, message);
    throw coded(
      kind === "import" ? `ERR_${code}` : code,
      `Cannot find module '${specifier}'; ${likelyCause(specifier, folder)}`,
    );
  }
}

/**
 * Says why a module that Node would find may be missing here.
 * @param {string} specifier
 * @param {string} folder
 */
function likelyCause(specifier, folder) {
  if (!/^[./#]/.test(specifier)) {
    return "proagent does not install dependencies, and a package installed above the project's root cannot be seen";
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
  if (id.endsWith(".node")) throw unavailable(`the native addon \`${id}\``);
  if (id.endsWith(".wasm")) throw unavailable(`the WebAssembly module \`${id}\``);
  if (/\.[cm]?tsx?$/.test(id)) {
    throw coded("ERR_UNKNOWN_FILE_EXTENSION", `\`${id}\` is TypeScript; compile it to JavaScript`);
  }
  const format = formats.get(id) ?? require("./commonjs").detectFormat(id);
  formats.set(id, format);
  return format;
}

/** @param {string} path */
function readSource(path) {
  try {
    return native.readSource(path);
  } catch (error) {
    throw require("../fs/errors").systemError(error, "open", path);
  }
}

module.exports = { folderOf, formatOf, readSource, resolve };
