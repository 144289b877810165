// Makes `error.stack` read as in Node. QuickJS leaves out the first line, with the message, so
// logging a stack would lose it. Frames point at the author's own lines, through any source map.

const native = require("./native");

/** The runtime's own functions have no file. */
const RUNTIME_FRAME = /^ {4}at .*\(<null>.*\n/gm;

/** The end of `at name (/file:1:2)` or `at /file:1:2`. */
const PLACE = /(?<= at | \()(\/.*):(\d+):(\d+)(?=\)?$)/gm;

const accessor = Object.getOwnPropertyDescriptor(Error.prototype, "stack");

/**
 * The stack as the engine made it.
 * @param {Error} error
 */
function rawStack(error) {
  return accessor?.get?.call(error);
}

function installErrorStacks() {
  Object.defineProperty(Error.prototype, "stack", {
    configurable: true,
    get() {
      return complete(this, rawStack(this));
    },
    // QuickJS's setter takes only strings, and makes the property enumerable.
    set(value) {
      Object.defineProperty(this, "stack", { value, configurable: true, writable: true });
    },
  });

  const capture = Error.captureStackTrace;
  Error.captureStackTrace = function captureStackTrace(target, above = captureStackTrace) {
    capture(target, above);
    Reflect.set(target, "stack", complete(target, Reflect.get(target, "stack")));
  };

  // Enough to reach the adapter's own frame from deep inside a library.
  Error.stackTraceLimit = 32;
}

/**
 * @param {object} error
 * @param {unknown} stack Left alone if `Error.prepareStackTrace` made it.
 */
function complete(error, stack) {
  if (typeof stack !== "string" || !/^( {4}at |$)/.test(stack)) return stack;
  const frames = stack.replace(RUNTIME_FRAME, "").replace(PLACE, (place, file, line, column) => {
    return native.originalPlace(file, Number(line), Number(column))?.join(":") ?? place;
  });
  return `${Error.prototype.toString.call(error)}\n${frames}`.trimEnd();
}

module.exports = { installErrorStacks, rawStack };
