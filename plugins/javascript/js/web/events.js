// `AbortSignal` and `AbortController`.

const { Event, EventTarget } = require("./event-target");

class AbortSignal extends EventTarget {
  aborted = false;
  /** @type {unknown} */
  reason;
  /** @type {((event: InstanceType<typeof Event>) => void) | null} */
  onabort = null;

  get [Symbol.toStringTag]() {
    return "AbortSignal";
  }
  throwIfAborted() {
    if (this.aborted) throw this.reason;
  }
  /** @param {unknown} [reason] */
  static abort(reason) {
    return abort(new AbortSignal(), reason);
  }
  /** @param {number} delay */
  static timeout(delay) {
    const signal = new AbortSignal();
    const reason = new DOMException("The operation was aborted due to timeout", "TimeoutError");
    setTimeout(abort, delay, signal, reason).unref();
    return signal;
  }
  /** @param {Iterable<AbortSignal>} sources */
  static any(sources) {
    const signal = new AbortSignal();
    for (const source of sources) {
      if (source.aborted) return abort(signal, source.reason);
      source.addEventListener("abort", () => abort(signal, source.reason));
    }
    return signal;
  }
}

class AbortController {
  signal = new AbortSignal();

  /** @param {unknown} [reason] */
  abort(reason) {
    abort(this.signal, reason);
  }
}

/**
 * @param {AbortSignal} signal
 * @param {unknown} [reason]
 */
function abort(signal, reason = new DOMException("This operation was aborted", "AbortError")) {
  if (!signal.aborted) {
    Object.assign(signal, { aborted: true, reason });
    const event = new Event("abort");
    signal.onabort?.(event);
    signal.dispatchEvent(event);
  }
  return signal;
}

module.exports = { AbortController, AbortSignal };
