// Runs an MCP server as Node's main module. `src/server/process.rs` calls these functions, and reads
// what the server writes to stdout. Whatever they throw means that the server has ended.

const { installEnvironment } = require("./environment");
const loop = require("./event-loop");
const esm = require("./loader/esm");
const resolver = require("./loader/resolve");
const native = require("./native");

/** What `turn` returns. */
const IDLE = 0;
const WAITING = 1;
const BUSY = 2;

/** Libraries find the script in `process.argv` by counting from a program of this name. */
const NODE = "/usr/bin/node";

const HOME = "/tmp/home";

/**
 * @param {string} bin
 * @param {string[]} args
 * @param {Record<string, string>} env
 */
function start(bin, args, env) {
  installEnvironment();
  require("./process/ending").superviseProcess();
  native.mkdir(HOME);
  Object.assign(process.env, { HOME, TMPDIR: "/tmp" }, env);
  // Input is pushed as it comes, and never ends.
  process.stdin._read = () => {};
  loop.runTask({ run: () => runMain(resolver.resolveEntry(bin), args) });
}

/**
 * @param {string} main
 * @param {string[]} args
 */
function runMain(main, args) {
  const argv = [NODE, main, ...args];
  Object.assign(process, { argv, argv0: "node", execPath: NODE, title: "node" });
  resolver.setMain(main);
  if (resolver.formatOf(main) !== "module") return void require("./loader/commonjs").load(main);
  const [finished] = esm.evaluate(main);
  finished.catch(require("./process/ending").onException);
}

/** @param {string} message */
function receive(message) {
  const run = () => void process.stdin.push(Buffer.from(`${message}\n`));
  loop.addImmediate({ run, context: undefined, keepsAlive: true, due: 0 });
}

/** @param {number} patience The most milliseconds to wait for something to do. */
function turn(patience) {
  if (activity() !== IDLE) loop.turn(patience);
  if (activity() === IDLE && !isListening()) {
    loop.runTask({ run: () => process.emit("beforeExit", Number(process.exitCode ?? 0)) });
    if (activity() === IDLE && !isListening()) process.exit();
  }
  return activity();
}

function activity() {
  const wait = loop.timeToNextTask();
  // An open stdin keeps Node running, so then even a timer that would not do so comes due.
  if (!loop.isAlive() && !(wait < Infinity && isListening())) return IDLE;
  return wait > 0 ? WAITING : BUSY;
}

function isListening() {
  const { stdin } = process;
  return !stdin.destroyed && (stdin.readableFlowing || stdin.listenerCount("readable") > 0);
}

function forgetFiles() {
  resolver.forgetFiles();
  esm.forgetImports();
}

module.exports = { forgetFiles, receive, runMain, start, turn };
