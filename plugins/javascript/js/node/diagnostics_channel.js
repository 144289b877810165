// `node:diagnostics_channel`.

const { invalidArgument } = require("../errors");
const { addTick } = require("../event-loop");

/** @typedef {string | symbol} Name */
/** @typedef {(message: any, name: Name) => void} Subscriber */
/** @typedef {import("node:async_hooks").AsyncLocalStorage<unknown>} Store */
/** @typedef {Record<string, unknown>} Trace */

const STAGES = /** @type {const} */ (["start", "end", "asyncStart", "asyncEnd", "error"]);

/** @type {Map<Name, Channel>} */
const channels = new Map();

class Channel {
  /** @type {Subscriber[]} */
  #subscribers = [];
  /** @type {Map<Store, (message: unknown) => unknown>} */
  #stores = new Map();

  /** @param {Name} name */
  constructor(name) {
    this.name = name;
    channels.set(name, this);
  }

  get hasSubscribers() {
    return this.#subscribers.length + this.#stores.size > 0;
  }
  /** @param {Subscriber} subscriber */
  subscribe(subscriber) {
    if (typeof subscriber !== "function") {
      throw invalidArgument("subscription", "a function", subscriber);
    }
    this.#subscribers = [...this.#subscribers, subscriber];
  }
  /** @param {Subscriber} subscriber */
  unsubscribe(subscriber) {
    const at = this.#subscribers.indexOf(subscriber);
    if (at >= 0) this.#subscribers = this.#subscribers.toSpliced(at, 1);
    return at >= 0;
  }
  /** @param {unknown} message */
  publish(message) {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        addTick(() => {
          throw error;
        });
      }
    }
  }
  /** @param {Store} store */
  bindStore(store, transform = (/** @type {unknown} */ message) => message) {
    this.#stores.set(store, transform);
  }
  /** @param {Store} store */
  unbindStore(store) {
    return this.#stores.delete(store);
  }
  /**
   * @param {unknown} message
   * @param {Function} action
   * @param {unknown} [self]
   * @param {unknown[]} args
   */
  runStores(message, action, self, ...args) {
    let run = () => {
      this.publish(message);
      return Reflect.apply(action, self, args);
    };
    for (const [store, transform] of this.#stores) {
      const inner = run;
      run = () => store.run(transform(message), inner);
    }
    return run();
  }
}

class TracingChannel {
  /** @param {string | Record<string, Channel>} given A name, or a channel for each stage. */
  constructor(given) {
    const of = (/** @type {string} */ stage) =>
      typeof given === "string" ? channel(`tracing:${given}:${stage}`) : given[stage];
    this.start = of("start");
    this.end = of("end");
    this.asyncStart = of("asyncStart");
    this.asyncEnd = of("asyncEnd");
    this.error = of("error");
  }

  get hasSubscribers() {
    return STAGES.some((stage) => this[stage]?.hasSubscribers);
  }
  /** @param {Record<string, Subscriber>} subscribers */
  subscribe(subscribers) {
    for (const stage of STAGES) if (subscribers[stage]) this[stage].subscribe(subscribers[stage]);
  }
  /** @param {Record<string, Subscriber>} subscribers */
  unsubscribe(subscribers) {
    const given = STAGES.filter((stage) => subscribers[stage]);
    return given.map((stage) => this[stage].unsubscribe(subscribers[stage])).every(Boolean);
  }
  /**
   * @param {Function} action
   * @param {Trace} [trace]
   * @param {unknown} [self]
   * @param {unknown[]} args
   */
  traceSync(action, trace = {}, self, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(action, self, args);
    return this.#run(trace, () => (trace.result = Reflect.apply(action, self, args)));
  }
  /**
   * @param {Function} action
   * @param {Trace} [trace]
   * @param {unknown} [self]
   * @param {unknown[]} args
   */
  tracePromise(action, trace = {}, self, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(action, self, args);
    const settle = () => {
      this.asyncStart.publish(trace);
      this.asyncEnd.publish(trace);
    };
    return this.#run(trace, () =>
      Promise.resolve(Reflect.apply(action, self, args)).then(
        (result) => {
          trace.result = result;
          settle();
          return result;
        },
        (error) => {
          this.#fail(trace, error);
          settle();
          throw error;
        },
      ),
    );
  }
  /**
   * @param {Function} action
   * @param {number} [position] That of the callback among `args`.
   * @param {Trace} [trace]
   * @param {unknown} [self]
   * @param {any[]} args
   */
  traceCallback(action, position = -1, trace = {}, self, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(action, self, args);
    const callback = args.at(position);
    args.splice(position, 1, (/** @type {unknown[]} */ ...outcome) => {
      if (outcome[0]) this.#fail(trace, outcome[0]);
      else trace.result = outcome[1];
      return this.asyncStart.runStores(trace, () => {
        try {
          return callback(...outcome);
        } finally {
          this.asyncEnd.publish(trace);
        }
      });
    });
    return this.#run(trace, () => Reflect.apply(action, self, args));
  }
  /**
   * @param {Trace} trace
   * @param {() => unknown} action
   */
  #run(trace, action) {
    return this.start.runStores(trace, () => {
      try {
        return action();
      } catch (error) {
        this.#fail(trace, error);
        throw error;
      } finally {
        this.end.publish(trace);
      }
    });
  }
  /**
   * @param {Trace} trace
   * @param {unknown} error
   */
  #fail(trace, error) {
    trace.error = error;
    this.error.publish(trace);
  }
}

/** @param {Name} name */
function channel(name) {
  return channels.get(name) ?? new Channel(name);
}

module.exports = {
  Channel,
  channel,
  hasSubscribers: (/** @type {Name} */ name) => channels.get(name)?.hasSubscribers ?? false,
  subscribe: (/** @type {Name} */ name, /** @type {Subscriber} */ subscriber) =>
    channel(name).subscribe(subscriber),
  tracingChannel: (/** @type {string} */ name) => new TracingChannel(name),
  unsubscribe: (/** @type {Name} */ name, /** @type {Subscriber} */ subscriber) =>
    channel(name).unsubscribe(subscriber),
};
