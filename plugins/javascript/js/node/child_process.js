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

/** @param {string} command */
function spawn(command) {
  const child = new ChildProcess();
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
  fork: spawn,
  spawn,
  spawnSync,
};
