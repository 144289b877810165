// How a server's process ends: by `process.exit`, a signal, or a failure that nothing handles.

const { coded, invalidArgument } = require("../errors");
const { addImmediate, supervise } = require("../event-loop");
const native = require("../native");
/** @type {any} */
const process = require("../node/process");

/** The rest of a failure's message is on stderr. */
const MAX_REASON_LENGTH = 300;

/** @type {((error: unknown) => void) | null} */
let captureException = null;
let isExiting = false;

/** An adapter has no process of its own, so only a server gets these. */
function superviseProcess() {
  supervise({ onException, onRejection });
  Object.assign(process, {
    abort: () => native.exit("the server aborted"),
    exit,
    hasUncaughtExceptionCaptureCallback: () => captureException !== null,
    kill,
    reallyExit: (/** @type {number} */ code) => native.exit(`the server exited with code ${code}`),
    setUncaughtExceptionCaptureCallback(/** @type {typeof captureException} */ callback) {
      if (callback !== null && typeof callback !== "function") {
        throw invalidArgument("fn", "a function or null", callback);
      }
      captureException = callback;
    },
  });
}

/** @param {number | string | null} [code] */
function exit(code) {
  process.exitCode = code ?? process.exitCode;
  announceExit();
  process.reallyExit(Number(process.exitCode ?? 0));
}

function announceExit() {
  if (isExiting) return;
  isExiting = true;
  process.emit("exit", Number(process.exitCode ?? 0));
}

/**
 * @param {number} pid
 * @param {string | number} [signal] 0 only asks whether the process exists.
 */
function kill(pid, signal = "SIGTERM") {
  if (Number(pid) !== process.pid) {
    throw Object.assign(coded("ESRCH", "kill ESRCH"), { errno: -3, syscall: "kill" });
  }
  if (signal === 0) return true;
  if (signal === "SIGKILL" || !process.listenerCount(signal)) {
    native.exit(`the server ended itself with the signal ${signal}`);
  }
  addImmediate({ run: () => process.emit(signal, signal), keepsAlive: true, due: 0 });
  return true;
}

/**
 * @param {unknown} error
 * @param {string} [origin]
 */
function onException(error, origin = "uncaughtException") {
  try {
    process.emit("uncaughtExceptionMonitor", error, origin);
    if (captureException) captureException(error);
    else if (!process.emit("uncaughtException", error, origin)) crash(error);
  } catch (failureOfHandler) {
    crash(failureOfHandler);
  }
}

/**
 * @param {unknown} reason
 * @param {Promise<unknown>} promise
 */
function onRejection(reason, promise) {
  if (isRefusedErrand(reason)) return void native.print(2, `Unhandled rejection: ${reason}\n`);
  if (process.emit("unhandledRejection", reason, promise)) return;
  const isError = typeof reason === "object" && reason !== null && "stack" in reason;
  onException(isError ? reason : describeRejection(reason), "unhandledRejection");
}

/**
 * Whether the sandbox refused a request, or a module of WebAssembly. Servers start those in the
 * background, and leave them unguarded since they succeed under Node. So the server goes on, and only
 * code that needs the result meets the error.
 * @param {any} reason
 */
function isRefusedErrand(reason) {
  return [reason, reason?.cause].some(
    (error) =>
      error?.code === "ERR_NOT_IN_SANDBOX" &&
      (error.name === "CompileError" || error.syscall === "connect"),
  );
}

/** @param {unknown} reason */
function describeRejection(reason) {
  const text = require("../failure").summarize(reason);
  const message = `A promise was rejected with the reason "${text}", and nothing handled that`;
  return coded("ERR_UNHANDLED_REJECTION", message);
}

/** @param {unknown} error */
function crash(error) {
  const [summary] = require("../failure").summarize(error).split("\n");
  try {
    process.exitCode = 1;
    announceExit();
  } finally {
    printUncaught(error, summary);
    native.exit(`the server crashed: ${summary.slice(0, MAX_REASON_LENGTH)}`);
  }
}

/**
 * @param {unknown} error
 * @param {string} summary Serves if the error cannot be inspected, as when memory is full.
 */
function printUncaught(error, summary) {
  try {
    native.print(2, `${require("../inspect").inspect(error)}\n`);
  } catch {
    native.print(2, `${summary}\n`);
  }
}

module.exports = { onException, superviseProcess };
