// `WeakRef` and `FinalizationRegistry`. The engine frees an object as soon as nothing refers to it,
// which is far sooner than programs that were written for V8 expect.

const { addImmediate } = require("./event-loop");
const { engines } = require("./globals");

/** How long a finalizer waits. undici's would end a response's body that is about to be read. */
const FINALIZER_DELAY = 10_000;

/** @type {Set<unknown>} The standard keeps these alive until the present task has ended. */
const kept = new Set();

/**
 * @template T
 * @param {T} target
 */
function keep(target) {
  if (!kept.size) addImmediate({ run: () => kept.clear(), keepsAlive: false, due: 0 });
  kept.add(target);
  return target;
}

class WeakRef extends engines.WeakRef {
  /** @param {WeakKey} target */
  constructor(target) {
    super(keep(target));
  }

  deref() {
    return keep(super.deref());
  }
}

class FinalizationRegistry extends engines.FinalizationRegistry {
  /** @param {(held: unknown) => void} finalize */
  constructor(finalize) {
    super(
      (/** @type {unknown} */ held) => void setTimeout(finalize, FINALIZER_DELAY, held).unref(),
    );
  }
}

module.exports = { FinalizationRegistry, WeakRef };
