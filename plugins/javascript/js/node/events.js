// `node:events`: the `events` package, with what Node has added since.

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

module.exports = Object.assign(EventEmitter, {
  on,
  /**
   * @param {number} limit
   * @param {any[]} targets
   */
  setMaxListeners(limit, ...targets) {
    if (!targets.length) EventEmitter.defaultMaxListeners = limit;
    for (const target of targets) target.setMaxListeners?.(limit);
  },
});
