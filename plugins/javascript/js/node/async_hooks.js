// `node:async_hooks`. The async context is a map from each storage to its store, and is never changed,
// only replaced. The engine carries it along promises, and the event loop along callbacks.

const { invalidArgument } = require("../errors");
const { followContext } = require("../event-loop");
const native = require("../native");

/** @typedef {Map<object, unknown> | undefined} Context */

/** Node's main script has this id. Only an `AsyncResource` has another here. */
const MAIN_ID = 1;

let lastId = MAIN_ID;

/** @type {AsyncResource | undefined} The one whose `runInAsyncScope` is running. */
let currentResource;

/** @returns {Context} */
function currentContext() {
  return native.asyncContext();
}

/**
 * @param {Context} context
 * @param {Function} callback
 * @param {unknown} receiver
 * @param {unknown[]} args
 */
function runIn(context, callback, receiver, args) {
  const outer = currentContext();
  native.setAsyncContext(context);
  try {
    return Reflect.apply(callback, receiver, args);
  } finally {
    native.setAsyncContext(outer);
  }
}

class AsyncLocalStorage {
  /** Stands for this storage in contexts. `disable` replaces it, which forgets every store. */
  #key = {};

  /** @param {Function} callback */
  static bind(callback) {
    return AsyncResource.bind(callback);
  }
  static snapshot() {
    /** @type {(callback: Function, ...args: unknown[]) => unknown} */
    const run = (callback, ...args) => callback(...args);
    return AsyncResource.bind(run);
  }
  getStore() {
    return currentContext()?.get(this.#key);
  }
  /** @param {unknown} store */
  enterWith(store) {
    followContext();
    native.setAsyncContext(new Map(currentContext()).set(this.#key, store));
  }
  /**
   * @param {unknown} store
   * @param {Function} callback
   * @param {unknown[]} args
   */
  run(store, callback, ...args) {
    const [before, outerStore] = [currentContext(), this.getStore()];
    this.enterWith(store);
    const during = currentContext();
    try {
      return Reflect.apply(callback, null, args);
    } finally {
      // What the callback entered for another storage stays.
      if (currentContext() === during) native.setAsyncContext(before);
      else this.enterWith(outerStore);
    }
  }
  /**
   * @param {Function} callback
   * @param {unknown[]} args
   */
  exit(callback, ...args) {
    return this.run(undefined, callback, ...args);
  }
  disable() {
    this.#key = {};
  }
}

class AsyncResource {
  #context = currentContext();
  #id = ++lastId;
  #triggerId;

  /**
   * @param {string} type
   * @param {number | { triggerAsyncId?: number }} [options]
   */
  constructor(type, options) {
    if (typeof type !== "string") throw invalidArgument("type", "a string", type);
    const given = typeof options === "number" ? options : options?.triggerAsyncId;
    this.#triggerId = given ?? executionAsyncId();
  }
  /**
   * @param {Function} callback
   * @param {string} [type]
   * @param {unknown} [receiver]
   */
  static bind(callback, type, receiver) {
    return new AsyncResource(type ?? "bound-anonymous-fn").bind(callback, receiver);
  }
  /**
   * @param {Function} callback
   * @param {unknown} [receiver] Without one, the bound function passes its own on.
   */
  bind(callback, receiver) {
    if (typeof callback !== "function") throw invalidArgument("fn", "a function", callback);
    const resource = this;
    /**
     * @this {unknown}
     * @param {unknown[]} args
     */
    function bound(...args) {
      return resource.runInAsyncScope(callback, receiver === undefined ? this : receiver, ...args);
    }
    return Object.defineProperty(bound, "length", { value: callback.length });
  }
  /**
   * @param {Function} callback
   * @param {unknown} [receiver]
   * @param {unknown[]} args
   */
  runInAsyncScope(callback, receiver, ...args) {
    const outer = currentResource;
    currentResource = this;
    try {
      return runIn(this.#context, callback, receiver, args);
    } finally {
      currentResource = outer;
    }
  }
  asyncId() {
    return this.#id;
  }
  triggerAsyncId() {
    return this.#triggerId;
  }
  emitDestroy() {
    return this;
  }
}

/** @returns {number} */
function executionAsyncId() {
  return currentResource?.asyncId() ?? MAIN_ID;
}

module.exports = {
  AsyncLocalStorage,
  AsyncResource,
  /** Libraries of tracing make one as they load. The engine reports no resources, so it is never called. */
  createHook() {
    const hook = { disable: () => hook, enable: () => hook };
    return hook;
  },
  executionAsyncId,
  triggerAsyncId: () => currentResource?.triggerAsyncId() ?? 0,
};
