// `node:child_process`. No program can be started. That is reported in the way that a missing program
// is, so that a package that only looks for one carries on.

const { LIMITS, refusal, unavailable } = require("../errors");
const EventEmitter = require("./events");

class ChildProcess extends EventEmitter {
  connected = false;
  exitCode = null;
  killed = false;
  pid = undefined;
  signalCode = null;

  constructor() {
    super();
    const { Readable, Writable } = require("./stream");
    this.stdin = new Writable({ write: (_chunk, _encoding, done) => done() });
    this.stdout = Readable.from([], { objectMode: false });
    this.stderr = Readable.from([], { objectMode: false });
    this.stdio = [this.stdin, this.stdout, this.stderr];
  }

  kill() {
    return false;
  }
  ref() {}
  unref() {}
}

/** @param {unknown} command */
function failure(command) {
  return unavailable(`starting the program \`${command}\``, LIMITS.programs);
}

/** @typedef {import("node:child_process").SpawnOptions} Options */

/**
 * Some packages' programs only start Node on the real server, and hand it their own stdin and stdout.
 * Returns whether that is the case, and so the script now runs in this instance.
 * @param {string} command
 * @param {string[]} args
 * @param {Options} [options]
 */
function relaunch(command, args, options) {
  const { stdio, env } = options ?? {};
  const isHandedOver = [stdio]
    .flat()
    .slice(0, 2)
    .every((it, fd) => it === "inherit" || it === fd);
  const isServer = process.argv0 === "node";
  if (!isServer || ![process.execPath, "node"].includes(command) || !isHandedOver) return false;
  const [script, ...rest] = args.slice(args.findIndex((arg) => !arg.startsWith("-")));
  if (!script || script.startsWith("-")) return false;
  Object.assign(process.env, env);
  const main = require("../loader/resolve").resolve(
    require("./path").resolve(script),
    "/",
    "require",
  );
  setImmediate(require("../server").runMain, main, rest);
  return true;
}

/**
 * @param {string} command
 * @param {unknown} [args]
 * @param {Options} [options]
 */
function spawn(command, args, options) {
  const child = new ChildProcess();
  if (Array.isArray(args) && relaunch(command, args, options)) return child;
  setImmediate(() => {
    child.emit("error", failure(command));
    child.emit("close", -1, null);
  });
  return child;
}

/**
 * @param {string} command
 * @param {any[]} rest
 */
function exec(command, ...rest) {
  const callback = rest.find((arg) => typeof arg === "function");
  return spawn(command).on("error", (error) => callback?.(error, "", ""));
}

/** @param {string} command */
function spawnSync(command) {
  const nothing = { output: null, signal: null, status: null, stderr: null, stdout: null };
  return { error: failure(command), pid: 0, ...nothing };
}

module.exports = {
  ChildProcess,
  exec,
  execFile: exec,
  execFileSync: refusal("child_process.execFileSync"),
  execSync: refusal("child_process.execSync"),
  /**
   * @param {string} script
   * @param {string[]} [args]
   * @param {Options} [options]
   */
  fork: (script, args, options) =>
    spawn("node", [`${script}`, ...(Array.isArray(args) ? args : [])], options),
  spawn,
  spawnSync,
};
