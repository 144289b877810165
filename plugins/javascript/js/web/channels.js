// `MessageChannel` and `BroadcastChannel`, between parts of the one thread.

const { Event, EventTarget } = require("./event-target");

class MessageEvent extends Event {
  /**
   * @param {string} type
   * @param {Record<string, any>} [init]
   */
  constructor(type, init = {}) {
    super(type, init);
    const { data = null, origin = "", lastEventId = "", source = null, ports = [] } = init;
    this.data = data;
    Object.assign(this, { origin, lastEventId, source, ports });
  }
}

/** @typedef {{ data: unknown, ports: MessagePort[] }} Message */

/** Node's ports take both the web's listeners, which get an event, and its own, which get the data. */
class MessagePort extends EventTarget {
  /** @type {MessagePort | undefined} */
  #other;
  /** @type {Message[]} */
  #inbox = [];
  #isStarted = false;
  #emitter = new (require("../node/events"))();
  /** @type {((event: MessageEvent) => void) | null} */
  #onmessage = null;

  get onmessage() {
    return this.#onmessage;
  }
  set onmessage(listener) {
    this.#onmessage = listener;
    this.start();
  }
  /**
   * @param {unknown} value
   * @param {any} [transfer] A list, or options that hold one.
   */
  postMessage(value, transfer) {
    /** @type {unknown[]} */
    const moved = [...(transfer?.transfer ?? (Array.isArray(transfer) ? transfer : []))];
    const ports = moved.filter((item) => item instanceof MessagePort);
    const data = structuredClone(value, { transfer: /** @type {any[]} */ (moved) });
    if (!this.#other) return;
    this.#other.#inbox.push({ data, ports });
    this.#other.#deliverSoon();
  }
  start() {
    this.#isStarted = true;
    this.#deliverSoon();
  }
  close() {
    for (const port of this.#other ? [this, this.#other] : []) {
      port.#other = undefined;
      setImmediate(() => {
        port.#emitter.emit("close");
        port.dispatchEvent(new Event("close"));
      });
    }
  }
  #deliverSoon() {
    setImmediate(() => {
      while (this.#isStarted && this.#inbox.length) {
        const message = /** @type {Message} */ (this.#inbox.shift());
        const event = new MessageEvent("message", message);
        this.#emitter.emit("message", message.data);
        this.dispatchEvent(event);
        this.#onmessage?.(event);
      }
    });
  }

  /** @param {Parameters<InstanceType<typeof EventTarget>["addEventListener"]>} args */
  addEventListener(...args) {
    super.addEventListener(...args);
    if (args[0] === "message") this.start();
  }
  static {
    const methods = ["addListener", "off", "on", "once", "removeAllListeners", "removeListener"];
    for (const method of methods) {
      /**
       * @this {MessagePort}
       * @param {unknown[]} args
       */
      const value = function (...args) {
        Reflect.apply(Reflect.get(this.#emitter, method), this.#emitter, args);
        if (this.#emitter.listenerCount("message")) this.start();
        return this;
      };
      Object.defineProperty(this.prototype, method, { value, configurable: true, writable: true });
    }
  }
  /** Nothing outside the thread could send, so a port never keeps the program alive. */
  hasRef() {
    return false;
  }
  ref() {}
  unref() {}
  get [Symbol.toStringTag]() {
    return "MessagePort";
  }

  /** @returns {[MessagePort, MessagePort]} */
  static pair() {
    const [first, second] = [new MessagePort(), new MessagePort()];
    first.#other = second;
    second.#other = first;
    return [first, second];
  }
  /** @param {MessagePort} port */
  static receive(port) {
    const next = port.#inbox.shift();
    return next && { message: next.data };
  }
}

class MessageChannel {
  constructor() {
    const [first, second] = MessagePort.pair();
    this.port1 = first;
    this.port2 = second;
  }
}

/** @type {Set<BroadcastChannel>} */
const open = new Set();

class BroadcastChannel extends EventTarget {
  /** @type {((event: MessageEvent) => void) | null} */
  onmessage = null;

  /** @param {string} name */
  constructor(name) {
    super();
    this.name = `${name}`;
    open.add(this);
  }

  /** @param {unknown} value */
  postMessage(value) {
    for (const other of open) {
      if (other === this || other.name !== this.name) continue;
      const event = new MessageEvent("message", { data: structuredClone(value) });
      setImmediate(() => {
        if (!open.has(other)) return;
        other.dispatchEvent(event);
        other.onmessage?.(event);
      });
    }
  }
  close() {
    open.delete(this);
  }
  ref() {
    return this;
  }
  unref() {
    return this;
  }
}

module.exports = {
  BroadcastChannel,
  MessageChannel,
  MessageEvent,
  MessagePort,
  receiveMessageOnPort: MessagePort.receive,
};
