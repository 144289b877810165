// `process`. It describes the sandbox, and says nothing of the real one. `server.js` and
// `process/ending.js` add what only a server has.

const { invalidArgument, refusal } = require("../errors");
const { addTick } = require("../event-loop");
const { extendLazily } = require("../lazy-base");
const native = require("../native");

/** The release whose behaviour this runtime follows. Libraries choose code paths by it. */
const NODE_VERSION = "20.19.0";

/** Functions that Node lacks on some systems, such as `getuid`, stay undefined: callers check. */
const REFUSED = ["abort", "binding", "dlopen", "exit", "kill"];

let fileModeMask = 0o022;

/** As in Node, whatever is stored in it becomes a string. */
const env = new Proxy(/** @type {Record<string, string>} */ ({}), {
  set: (variables, name, value) => Reflect.set(variables, name, `${value}`),
});

/**
 * @param {Function} callback
 * @param {unknown[]} args
 */
function nextTick(callback, ...args) {
  if (typeof callback !== "function") throw invalidArgument("callback", "a function", callback);
  addTick(() => callback(...args));
}

/** @param {string} folder */
function chdir(folder) {
  if (typeof folder !== "string") throw invalidArgument("directory", "a string", folder);
  require("../fs/errors").attempt("chdir", folder, () => {
    // With the slash, anything but a folder fails.
    native.kind(`${folder}/`, true);
    native.setWorkingFolder(native.realPath(folder));
  });
}

/**
 * @param {string | Error} warning
 * @param {string | { type?: string, code?: string, detail?: string }} [kind]
 * @param {string | Function} [givenCode]
 */
function emitWarning(warning, kind, givenCode) {
  const { type, code, detail } =
    typeof kind === "object" ? kind : { type: kind, code: givenCode, detail: undefined };
  /** @type {Error & { code?: string, detail?: string }} */
  const error = warning instanceof Error ? warning : new Error(warning);
  if (error !== warning) {
    error.name = typeof type === "string" ? type : "Warning";
    if (typeof code === "string") error.code = code;
    if (detail) error.detail = detail;
  }
  if (error.name === "DeprecationWarning" && process.noDeprecation) return;
  addTick(() => {
    native.print(2, `${error.code ? `[${error.code}] ` : ""}${error}\n`);
    process.emit("warning", error);
  });
}

/** @param {string} id */
function getBuiltinModule(id) {
  const builtins = require("../loader/builtins");
  return builtins.isBuiltin(id) ? builtins.load(id) : undefined;
}

function loadEnvFile(path = ".env") {
  const { parseEnv } = getBuiltinModule("util");
  const variables = parseEnv(require("./fs").readFileSync(path, "utf8"));
  for (const [name, value] of Object.entries(variables)) env[name] ??= value;
}

/** @param {number | string} [mask] It is only remembered, since permissions forbid nothing here. */
function umask(mask) {
  const previous = fileModeMask;
  if (mask !== undefined) fileModeMask = typeof mask === "string" ? parseInt(mask, 8) : mask;
  return previous;
}

class Process {}
extendLazily(Process, () => require("./events"));

/** @type {any} */
const process = Object.create(Process.prototype);

module.exports = Object.defineProperties(
  process,
  // Assigning them would look each name up in the base class, and so load it.
  Object.getOwnPropertyDescriptors({
    ...Object.fromEntries(REFUSED.map((name) => [name, refusal(`process.${name}`)])),
    ...require("../process/stdio"),
    ...require("../process/usage"),
    [Symbol.toStringTag]: "process",
    allowedNodeEnvironmentFlags: new Set(),
    arch: "wasm32",
    // `src/vfs/` provides this file, for modules that ask whether they are the main one.
    argv: ["proagent", "/proagent-host.js"],
    argv0: "proagent",
    chdir,
    config: { target_defaults: {}, variables: {} },
    cwd: () => native.workingFolder(),
    emitWarning,
    env,
    execArgv: [],
    execPath: "/proagent",
    exitCode: undefined,
    features: { inspector: false, ipv6: false, tls: false },
    getBuiltinModule,
    loadEnvFile,
    nextTick,
    pid: 1,
    platform: "linux",
    ppid: 0,
    release: { name: "node" },
    // Stacks always follow source maps here.
    setSourceMapsEnabled() {},
    sourceMapsEnabled: true,
    title: "proagent",
    umask,
    version: `v${NODE_VERSION}`,
    versions: { node: NODE_VERSION },
  }),
);
