// `process`. It describes the sandbox, and says nothing of the real one.

const { invalidArgument, refusal } = require("../errors");
const { addTick } = require("../event-loop");
const { streamLazily } = require("../lazy-base");
const native = require("../native");

/** The release whose behaviour this runtime follows. Libraries choose code paths by it. */
const NODE_VERSION = "20.19.0";

/** @type {Map<object, number>} */
const listenerLimits = new Map();

/** No signal, exit or stream event ever happens here, so listeners need not be kept. */
const silentEmitter = {
  emit: () => false,
  eventNames: () => [],
  /** @this {object} */
  getMaxListeners() {
    return listenerLimits.get(this) ?? 10;
  },
  listenerCount: () => 0,
  listeners: () => [],
  rawListeners: () => [],
  /**
   * @this {object}
   * @param {number} limit
   */
  setMaxListeners(limit) {
    listenerLimits.set(this, limit);
    return this;
  },
  ...Object.fromEntries(
    [
      "addListener",
      "off",
      "on",
      "once",
      "prependListener",
      "prependOnceListener",
      "removeAllListeners",
      "removeListener",
    ].map((name) => [
      name,
      /** @this {unknown} */
      function () {
        return this;
      },
    ]),
  ),
};

/** @param {1 | 2} fd */
function output(fd) {
  return {
    ...silentEmitter,
    fd,
    isTTY: false,
    /**
     * @param {string | Uint8Array} data
     * @param {unknown[]} rest
     */
    write(data, ...rest) {
      native.print(fd, data);
      const callback = rest.at(-1);
      if (typeof callback === "function") nextTick(callback);
      return true;
    },
  };
}

/**
 * @param {Function} callback
 * @param {unknown[]} args
 */
function nextTick(callback, ...args) {
  if (typeof callback !== "function") throw invalidArgument("callback", "a function", callback);
  addTick(() => callback(...args));
}

function hrtime([sinceSeconds, sinceNanoseconds] = [0, 0]) {
  const elapsed = Math.round(native.now() * 1e6) - sinceSeconds * 1e9 - sinceNanoseconds;
  return [Math.floor(elapsed / 1e9), elapsed % 1e9];
}
hrtime.bigint = () => BigInt(Math.round(native.now() * 1e6));

/** An input that has already ended. */
class Input {
  fd = 0;
  isTTY = false;

  /** @this {import("node:stream").Readable} */
  _read() {
    this.push(null);
  }
}
streamLazily(Input, "Readable");

/** The engine could tell its share only by walking the whole heap. */
function memoryUsage() {
  const size = native.memorySize();
  return { rss: size, heapTotal: size, heapUsed: size, external: 0, arrayBuffers: 0 };
}
memoryUsage.rss = native.memorySize;

/** Functions that Node lacks on some systems, such as `getuid`, stay undefined: callers check. */
const REFUSED = [
  "abort",
  "availableMemory",
  "binding",
  "chdir",
  "constrainedMemory",
  "cpuUsage",
  "dlopen",
  "exit",
  "getActiveResourcesInfo",
  "hasUncaughtExceptionCaptureCallback",
  "kill",
  "loadEnvFile",
  "resourceUsage",
  "setSourceMapsEnabled",
  "setUncaughtExceptionCaptureCallback",
  "umask",
];

module.exports = {
  ...Object.fromEntries(REFUSED.map((name) => [name, refusal(`process.${name}`)])),
  ...silentEmitter,
  [Symbol.toStringTag]: "process",
  arch: "wasm32",
  // `src/vfs.rs` provides this file, for modules that ask whether they are the main one.
  argv: ["proagent", "/proagent-host.js"],
  argv0: "proagent",
  cwd: () => "/workspace",
  emitWarning: (/** @type {unknown} */ warning) => native.print(2, `Warning: ${warning}\n`),
  env: {},
  execArgv: [],
  /** @param {string} id */
  getBuiltinModule(id) {
    const builtins = require("../loader/builtins");
    return builtins.isBuiltin(id) ? builtins.load(id) : undefined;
  },
  hrtime,
  memoryUsage,
  nextTick,
  pid: 1,
  platform: "linux",
  release: { name: "node" },
  stderr: output(2),
  stdin: new Input(),
  stdout: output(1),
  uptime: () => native.now() / 1e3,
  version: `v${NODE_VERSION}`,
  versions: { node: NODE_VERSION },
};
