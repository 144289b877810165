// CommonJS and JSON modules, and `require`.

const { coded, invalidArgument } = require("../errors");
const native = require("../native");
const { noticeRegExpStatics } = require("../regexp-statics");
const { folderOf, formatOf, isMain, readSource, resolve } = require("./resolve");

const PARAMETERS = ["exports", "require", "module", "__filename", "__dirname"];

/** @type {Record<string, Module>} */
const cache = Object.create(null);

/** @type {Map<string, Function>} Files that were compiled to learn their format, and not yet run. */
const compiled = new Map();

/** @type {Module | undefined} */
let mainModule;

/** Node does not document the members with `_`, but many packages call or replace them. */
class Module {
  static _cache = cache;
  /** @type {Record<string, (module: Module, filename: string) => void>} */
  static _extensions = {
    ".js": (module) => runByFormat(module),
    ".json": (module) => runByFormat(module),
    ".node": (module) => runByFormat(module),
  };

  /** @type {any} */
  exports = {};
  loaded = false;
  /** @type {Module[]} */
  children = [];
  /** @type {string[]} */
  paths = [];

  /**
   * @param {string} [filename]
   * @param {Module} [parent]
   */
  constructor(filename = "", parent) {
    this.id = this.filename = filename;
    this.path = folderOf(filename);
    this.parent = parent;
  }

  /** @param {string} specifier */
  require(specifier) {
    return Module._load(specifier, this);
  }
  /**
   * @param {string} source
   * @param {string} filename
   */
  _compile(source, filename) {
    // A package may make a module under any name, and give it a place only now.
    if (!this.filename.startsWith("/")) Object.assign(this, { filename, path: folderOf(filename) });
    const wrapper = require("../node/vm").compileFunction(source, PARAMETERS, filename);
    const { exports } = this;
    return wrapper.call(exports, exports, requireFor(this), this, filename, folderOf(filename));
  }

  /**
   * @param {string} specifier
   * @param {Module} [parent]
   */
  static _load(specifier, parent) {
    const id = Module._resolveFilename(specifier, parent);
    return load(id.startsWith("/") || id.includes(":") ? id : `node:${id}`, parent);
  }
  /**
   * A built-in module keeps the name that it was asked for by.
   * @param {string} specifier
   * @param {{ filename?: string }} [parent]
   * @param {boolean} [_isMain]
   * @param {{ paths?: string[] }} [options]
   * @returns {string}
   */
  static _resolveFilename(specifier, parent, _isMain, options) {
    const importer = options?.paths?.length ? undefined : parent?.filename;
    const usual = importer?.startsWith("/") ? folderOf(importer) : "/workspace";
    let failure;
    for (const folder of options?.paths?.length ? options.paths : [usual]) {
      try {
        const id = resolveRequired(specifier, folder, importer);
        return id.startsWith("/") ? id : specifier;
      } catch (error) {
        failure = error;
      }
    }
    throw failure;
  }
  /** @param {string} folder */
  static _nodeModulePaths(folder) {
    const names = folder.split("/").filter(Boolean);
    const above = names.map((_, at) => `/${names.slice(0, names.length - at).join("/")}`);
    return [...above, ""]
      .filter((it) => !it.endsWith("/node_modules"))
      .map((it) => `${it}/node_modules`);
  }
}

/**
 * @param {unknown} specifier
 * @param {string} folder
 * @param {string} [importer]
 */
function resolveRequired(specifier, folder, importer) {
  if (typeof specifier !== "string") throw invalidArgument("id", "a string", specifier);
  return resolve(specifier, folder, "require", importer);
}

/** @param {Module} module */
function requireFor(module) {
  /**
   * @param {string} specifier
   * @param {{ paths?: string[] }} [options]
   */
  const resolve = (specifier, options) =>
    Module._resolveFilename(specifier, module, false, options);
  resolve.paths = () => Module._nodeModulePaths(module.path);
  return Object.assign((/** @type {string} */ specifier) => module.require(specifier), {
    cache,
    extensions: Module._extensions,
    main: mainModule,
    resolve,
  });
}

/**
 * Returns a resolved module's exports.
 * @param {string} id
 * @param {Module} [parent]
 */
function load(id, parent) {
  if (id in cache) return cache[id].exports;
  const format = formatOf(id);
  if (format === "builtin") return require("./builtins").load(id);
  const module = (cache[id] = new Module(id, parent));
  parent?.children.push(module);
  if (isMain(id) && format === "commonjs") {
    mainModule = Object.assign(module, { id: ".", parent: null });
    Object.assign(process, { mainModule });
  }
  try {
    const extension = id.slice(id.lastIndexOf("."));
    (Module._extensions[extension] ?? runByFormat)(module, id);
    module.loaded = true;
  } finally {
    if (!module.loaded) delete cache[id];
  }
  return module.exports;
}

/** @param {Module} module */
function runByFormat(module) {
  const format = formatOf(module.filename);
  if (format === "json") module.exports = parseJson(module.filename);
  else if (format === "module") module.exports = requireEsModule(module.filename);
  else run(module);
}

/** @param {Module} module */
function run(module) {
  const { exports, filename, path } = module;
  const wrapper = compiled.get(filename) ?? compile(filename, readSource(filename));
  compiled.delete(filename);
  wrapper.call(exports, exports, requireFor(module), module, filename, path);
}

/**
 * @param {string} filename
 * @param {string} source
 * @returns {Function}
 */
function compile(filename, source) {
  noticeRegExpStatics(source);
  const body = source.startsWith("#!") ? `//${source.slice(2)}` : source;
  return native.compileCommonJs(filename, body);
}

/** @param {string} filename */
function parseJson(filename) {
  const source = readSource(filename);
  try {
    return JSON.parse(source);
  } catch (error) {
    if (error instanceof SyntaxError) error.message = `${filename}: ${error.message}`;
    throw error;
  }
}

/** @param {string} id */
function requireEsModule(id) {
  const { evaluate, evaluateGenerated } = require("./esm");
  const [finished, module] = evaluate(id);
  finished.catch(() => {});
  if (!native.outcome(finished)) {
    const message = `require() cannot load \`${id}\`, which uses top-level await; use import()`;
    throw coded("ERR_REQUIRE_ASYNC_MODULE", message);
  }
  const { namespace } = module;
  if ("module.exports" in namespace) return namespace["module.exports"];
  if (!("default" in namespace) || "__esModule" in namespace) return namespace;
  // Transpiled code finds the default export by this mark.
  const from = `from ${JSON.stringify(id)};`;
  const marked = `export * ${from} export { default } ${from} export const __esModule = true;`;
  return evaluateGenerated(marked)[1];
}

/**
 * Decides by its syntax what a file is, when no `package.json` says.
 * @param {string} filename
 * @returns {native.Format}
 */
function detectFormat(filename) {
  const source = readSource(filename);
  try {
    compiled.set(filename, compile(filename, source));
    return "commonjs";
  } catch {
    // Loading it reports any syntax error, so choose the format that gives the true one.
    return /\b(import|export|await)\b/.test(source) ? "module" : "commonjs";
  }
}

/**
 * Finds the names that an ES module may import from a CommonJS file, without running it.
 * @param {string} filename
 * @param {Set<string>} [seen]
 * @returns {Set<string>}
 */
function exportNames(filename, seen = new Set()) {
  /** @type {Set<string>} */
  const names = new Set();
  if (seen.has(filename)) return names;
  seen.add(filename);
  try {
    const { exports, reexports } = require("./export-lexer").parse(readSource(filename));
    for (const name of exports) names.add(name);
    for (const specifier of reexports) {
      const id = resolveRequired(specifier, folderOf(filename));
      if (formatOf(id) === "commonjs") for (const name of exportNames(id, seen)) names.add(name);
    }
  } catch {
    // As in Node, running the file reports what is wrong with it.
  }
  return names;
}

module.exports = { Module, detectFormat, exportNames, load, PARAMETERS, requireFor };
