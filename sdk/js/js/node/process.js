// `process`. It describes the sandbox, and says nothing of the real one.

const { invalidArgument, refusal } = require("../errors");
const { addTick } = require("../event-loop");
const native = require("../native");

/** The release whose behaviour this runtime follows. Libraries choose code paths by it. */
const NODE_VERSION = "20.19.0";

/** No signal, exit or stream event ever happens here, so listeners need not be kept. */
const silentEmitter = {
  emit: () => false,
  listenerCount: () => 0,
  listeners: () => [],
  ...Object.fromEntries(
    ["addListener", "off", "on", "once", "removeAllListeners", "removeListener"].map((name) => [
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

module.exports = {
  ...silentEmitter,
  [Symbol.toStringTag]: "process",
  arch: "wasm32",
  argv: ["proagent"],
  chdir: refusal("process.chdir"),
  cwd: () => "/workspace",
  emitWarning: (/** @type {unknown} */ warning) => native.print(2, `Warning: ${warning}\n`),
  env: {},
  execArgv: [],
  exit: refusal("process.exit"),
  /** @param {string} id */
  getBuiltinModule(id) {
    const builtins = require("../loader/builtins");
    return builtins.isBuiltin(id) ? builtins.load(id) : undefined;
  },
  hrtime,
  memoryUsage: refusal("process.memoryUsage"),
  nextTick,
  pid: 1,
  platform: "linux",
  release: { name: "node" },
  stderr: output(2),
  stdout: output(1),
  uptime: () => native.now() / 1e3,
  version: `v${NODE_VERSION}`,
  versions: { node: NODE_VERSION },
};
