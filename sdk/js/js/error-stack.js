// Makes `error.stack` read as in Node. QuickJS leaves out the first line, with the message, so
// logging a stack would lose it.

/** The runtime's own functions have no file. */
const RUNTIME_FRAME = /^ {4}at .*\(<null>.*\n/gm;

function installErrorStacks() {
  const accessor = Object.getOwnPropertyDescriptor(Error.prototype, "stack");
  Object.defineProperty(Error.prototype, "stack", {
    configurable: true,
    get() {
      return complete(this, accessor?.get?.call(this));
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
  return `${Error.prototype.toString.call(error)}\n${stack.replace(RUNTIME_FRAME, "")}`.trimEnd();
}

module.exports = { installErrorStacks };
