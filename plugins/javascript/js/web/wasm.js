// `WebAssembly`. A module is translated to JavaScript, so it is slow, but small ones such as parsers
// of HTTP work well.

const { bytesOf } = require("./crypto-arguments");
const { readModule } = require("./wasm-reader");

/** @type {Record<string, any>} */
const portable = require("polywasm").WebAssembly;

/** @type {WeakMap<object, ReturnType<typeof readModule>>} */
const outlines = new WeakMap();

/**
 * The package translates each function at its first call. Programs that try SIMD and then fall back
 * need to be told earlier.
 */
class Module extends portable.Module {
  /** @param {ArrayBuffer | ArrayBufferView} source */
  constructor(source) {
    const bytes = bytesOf(source);
    let outline;
    try {
      outline = readModule(bytes);
    } catch (/** @type {any} */ error) {
      throw Object.assign(new portable.CompileError(error.message), { code: error.code });
    }
    super(bytes);
    outlines.set(this, outline);
  }

  /** @param {Module} module */
  static exports(module) {
    return structuredClone(outlines.get(module)?.exports);
  }
  /** @param {Module} module */
  static imports(module) {
    return structuredClone(outlines.get(module)?.imports);
  }
}

class LinkError extends Error {
  name = "LinkError";
}

class RuntimeError extends Error {
  name = "RuntimeError";
}

/** @typedef {ConstructorParameters<typeof Module>[0]} Source */

/**
 * @param {Source | Module} source
 * @param {object} [imports]
 */
async function instantiate(source, imports) {
  if (source instanceof Module) return new portable.Instance(source, imports);
  const module = new Module(source);
  return { module, instance: new portable.Instance(module, imports) };
}

const WebAssembly = {
  ...portable,
  compile: async (/** @type {Source} */ source) => new Module(source),
  compileStreaming: async (/** @type {Promise<Response>} */ response) =>
    new Module(await (await response).arrayBuffer()),
  instantiate,
  instantiateStreaming: async (
    /** @type {Promise<Response>} */ response,
    /** @type {object} */ imports,
  ) => instantiate(await (await response).arrayBuffer(), imports),
  LinkError,
  Module,
  RuntimeError,
  /** @param {Source} source */
  validate(source) {
    try {
      return Boolean(new Module(source));
    } catch (error) {
      if (error instanceof portable.CompileError) return false;
      throw error;
    }
  },
};

module.exports = { WebAssembly };
