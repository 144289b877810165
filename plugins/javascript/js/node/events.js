// `node:events`: the `events` package, with what Node has added since.

const { aborted } = require("../errors");
const { addLazily } = require("../lazy-members");

/** @type {typeof import("node:events")} */
const EventEmitter = /** @type {any} */ (require("events/"));

/**
 * Yields the arguments of each `name` event.
 * @param {import("node:events")} emitter
 * @param {string | symbol} name
 * @param {{ close?: string[], signal?: AbortSignal }} [options]
 */
function on(emitter, name, { close = [], signal } = {}) {
  /** @type {unknown[][]} */
  let waiting = [];
  /** @type {{ error?: unknown } | undefined} */
  let ending;
  let wake = () => {};

  /** @param {{ error?: unknown }} how */
  const end = (how) => {
    ending ??= how;
    for (const [event, listener] of listeners) emitter.off(event, listener);
    wake();
  };
  /** @type {[string | symbol, (...args: unknown[]) => void][]} */
  const listeners = [
    [name, (...args) => (waiting.push(args), wake())],
    ["error", (error) => end({ error })],
  ];
  for (const event of close) listeners.push([event, () => end({})]);
  // Listening starts now, not when iteration does.
  for (const [event, listener] of listeners) emitter.on(event, listener);
  signal?.addEventListener("abort", () => end({ error: signal.reason }));

  return (async function* () {
    try {
      while (waiting.length || !ending) {
        if (!waiting.length) await new Promise((resolve) => (wake = () => resolve(undefined)));
        const batch = waiting;
        waiting = [];
        yield* batch;
      }
      if ("error" in ending) throw ending.error;
    } finally {
      end({});
    }
  })();
}

/**
 * Resolves with the arguments of the next `name` event, of an emitter or an `EventTarget`.
 * @param {any} source
 * @param {string | symbol} name
 * @param {{ signal?: AbortSignal }} [options]
 */
function once(source, name, { signal } = {}) {
  return new Promise((resolve, reject) => {
    /** @type {(() => void)[]} */
    const removals = [];
    /** @type {(target: any, event: string | symbol, settle: (args: any[]) => void) => void} */
    const listen = (target, event, settle) => {
      const listener = (/** @type {unknown[]} */ ...args) => {
        for (const remove of removals) remove();
        settle(args);
      };
      const [add, remove] = target.on
        ? ["on", "removeListener"]
        : ["addEventListener", "removeEventListener"];
      target[add](event, listener);
      removals.push(() => target[remove](event, listener));
    };
    const abort = () => reject(aborted(signal?.reason));
    if (signal?.aborted) return abort();
    listen(source, name, resolve);
    if (source.on && name !== "error") listen(source, "error", ([error]) => reject(error));
    if (signal) listen(signal, "abort", abort);
  });
}

/**
 * @param {AbortSignal} signal
 * @param {() => void} listener
 */
function addAbortListener(signal, listener) {
  if (signal.aborted) queueMicrotask(listener);
  else signal.addEventListener("abort", listener, { once: true });
  return { [Symbol.dispose]: () => signal.removeEventListener("abort", listener) };
}

const errorMonitor = Symbol("events.errorMonitor");
const { emit } = EventEmitter.prototype;
/**
 * @param {string | symbol} name
 * @param {unknown[]} args
 */
EventEmitter.prototype.emit = function (name, ...args) {
  if (name === "error") emit.call(this, errorMonitor, ...args);
  return emit.call(this, name, ...args);
};

addLazily(EventEmitter, ["EventEmitterAsyncResource"], () => require("../async-emitter"));

module.exports = Object.assign(EventEmitter, {
  addAbortListener,
  captureRejections: false,
  captureRejectionSymbol: Symbol.for("nodejs.rejection"),
  errorMonitor,
  getEventListeners: (/** @type {any} */ source, /** @type {string} */ name) =>
    source.listeners?.(name) ?? require("../web/event-target").listenersOf(source, name),
  getMaxListeners: (/** @type {any} */ source) =>
    source.getMaxListeners?.() ?? EventEmitter.defaultMaxListeners,
  on,
  once,
  usingDomains: false,
  /**
   * @param {number} limit
   * @param {any[]} targets
   */
  setMaxListeners(limit, ...targets) {
    if (!targets.length) EventEmitter.defaultMaxListeners = limit;
    for (const target of targets) target.setMaxListeners?.(limit);
  },
});
