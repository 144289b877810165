// The globals that Node has and QuickJS lacks. Each is loaded when first used.

const { refusal } = require("./errors");
const native = require("./native");

/**
 * The engine's own classes, which the globals of the same names extend.
 * @type {Record<string, any>}
 */
const engines = { FinalizationRegistry, WeakRef };

/** Units that are globals themselves. */
const WHOLE = { console: "node/console", process: "node/process" };

/** Units, and the globals among their exports. */
const MEMBERS = {
  "node/buffer": ["Buffer"],
  "node/perf_hooks": [
    "performance",
    "Performance",
    "PerformanceEntry",
    "PerformanceMark",
    "PerformanceMeasure",
    "PerformanceObserver",
    "PerformanceObserverEntryList",
  ],
  "node/timers": [
    "clearImmediate",
    "clearInterval",
    "clearTimeout",
    "setImmediate",
    "setInterval",
    "setTimeout",
  ],
  "weak-references": ["FinalizationRegistry", "WeakRef"],
  "web/atomics": ["Atomics"],
  "web/blob": ["Blob", "File"],
  "web/channels": ["BroadcastChannel", "MessageChannel", "MessageEvent", "MessagePort"],
  "web/clone": ["structuredClone"],
  "web/compression-streams": ["CompressionStream", "DecompressionStream"],
  "web/crypto": ["crypto", "Crypto", "SubtleCrypto"],
  "web/event-target": ["CustomEvent", "Event", "EventTarget"],
  "web/events": ["AbortController", "AbortSignal"],
  "web/fetch": ["fetch"],
  "web/form-data": ["FormData"],
  "web/headers": ["Headers"],
  "web/hmac": ["CryptoKey"],
  "web/intl": ["Intl"],
  "web/messages": ["Request", "Response"],
  "web/streams": [
    "ByteLengthQueuingStrategy",
    "CountQueuingStrategy",
    "ReadableByteStreamController",
    "ReadableStream",
    "ReadableStreamBYOBReader",
    "ReadableStreamBYOBRequest",
    "ReadableStreamDefaultController",
    "ReadableStreamDefaultReader",
    "TransformStream",
    "TransformStreamDefaultController",
    "WritableStream",
    "WritableStreamDefaultController",
    "WritableStreamDefaultWriter",
  ],
  "web/text": ["TextDecoder", "TextEncoder"],
  "web/text-streams": ["TextDecoderStream", "TextEncoderStream"],
  "web/url": ["URL", "URLSearchParams"],
  "web/wasm": ["WebAssembly"],
};

function installGlobals() {
  for (const [name, id] of Object.entries(WHOLE)) defineLazily(name, () => native.unit(id));
  for (const [id, names] of Object.entries(MEMBERS)) {
    for (const name of names) defineLazily(name, () => native.unit(id)[name]);
  }
  define("global", globalThis);
  define("WebSocket", refusal("WebSocket"));

  /** @type {typeof import("./web/intl") | undefined} */
  let intl;
  /**
   * @this {string}
   * @param {string} other
   * @param {Intl.LocalesArgument} [locales]
   * @param {Intl.CollatorOptions} [options]
   */
  String.prototype.localeCompare = function localeCompare(other, locales, options) {
    intl ??= require("./web/intl");
    return intl.comparison(locales, options)(`${this}`, `${other}`);
  };
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function define(name, value) {
  Object.defineProperty(globalThis, name, { value, configurable: true, writable: true });
}

/**
 * @param {string} name
 * @param {() => unknown} load
 */
function defineLazily(name, load) {
  Object.defineProperty(globalThis, name, {
    configurable: true,
    get() {
      const value = load();
      // A polyfill looks for the global that it is about to provide.
      if (value !== undefined) define(name, value);
      return value;
    },
    set(value) {
      define(name, value);
    },
  });
}

module.exports = { engines, installGlobals };
