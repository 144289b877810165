// `Event` and `EventTarget`. As in Node, targets form no tree, so an event has one phase.

const { invalidArgument } = require("../errors");
const { addTick } = require("../event-loop");
const native = require("../native");

/** @typedef {((event: any) => void) | { handleEvent(event: any): void }} Listener */
/** @typedef {{ listener: Listener, capture: boolean, once: boolean }} Entry */
/** @typedef {boolean | { capture?: boolean, once?: boolean, signal?: EventTarget & { aborted: boolean } }} Options */

/** @type {WeakSet<Event>} */
const stopped = new WeakSet();

class Event {
  static NONE = 0;
  static AT_TARGET = 2;
  cancelBubble = false;
  /** @type {EventTarget | null} */
  currentTarget = null;
  defaultPrevented = false;
  eventPhase = Event.NONE;
  isTrusted = false;
  /** @type {EventTarget | null} */
  target = null;
  timeStamp = native.now();
  #type;

  /**
   * @param {string} type
   * @param {{ bubbles?: boolean, cancelable?: boolean, composed?: boolean }} [init]
   */
  constructor(type, init) {
    this.#type = `${type}`;
    this.bubbles = Boolean(init?.bubbles);
    this.cancelable = Boolean(init?.cancelable);
    this.composed = Boolean(init?.composed);
  }

  get type() {
    return this.#type;
  }
  composedPath() {
    return this.currentTarget ? [this.currentTarget] : [];
  }
  preventDefault() {
    this.defaultPrevented = this.cancelable;
  }
  stopImmediatePropagation() {
    stopped.add(this);
  }
  stopPropagation() {
    this.cancelBubble = true;
  }
}

class CustomEvent extends Event {
  /**
   * @param {string} type
   * @param {{ detail?: unknown, cancelable?: boolean }} [init]
   */
  constructor(type, init) {
    super(type, init);
    this.detail = init?.detail ?? null;
  }
}

/** @type {WeakMap<object, Map<string, Set<Entry>>>} */
const registries = new WeakMap();

/**
 * @param {object} target
 * @param {string} type
 */
function entriesOf(target, type) {
  const registry = registries.get(target) ?? new Map();
  /** @type {Set<Entry>} */
  const entries = registry.get(`${type}`) ?? new Set();
  registries.set(target, registry.set(`${type}`, entries));
  return entries;
}

/**
 * @param {Set<Entry>} entries
 * @param {Listener} listener
 * @param {boolean} capture
 */
function findEntry(entries, listener, capture) {
  return entries.values().find((it) => it.listener === listener && it.capture === capture);
}

/** @param {Options} [options] */
function readOptions(options) {
  const given = typeof options === "boolean" ? { capture: options } : options;
  return { capture: Boolean(given?.capture), once: Boolean(given?.once), signal: given?.signal };
}

class EventTarget {
  /**
   * @param {string} type
   * @param {Listener} listener
   * @param {Options} [options]
   */
  addEventListener(type, listener, options) {
    const { capture, once, signal } = readOptions(options);
    const entries = entriesOf(this, type);
    if (!listener || signal?.aborted || findEntry(entries, listener, capture)) return;
    const entry = { listener, capture, once };
    entries.add(entry);
    signal?.addEventListener("abort", () => entries.delete(entry));
  }
  /**
   * @param {string} type
   * @param {Listener} listener
   * @param {Options} [options]
   */
  removeEventListener(type, listener, options) {
    const entries = entriesOf(this, type);
    const entry = findEntry(entries, listener, readOptions(options).capture);
    if (entry) entries.delete(entry);
  }
  /** @param {Event} event */
  dispatchEvent(event) {
    if (!(event instanceof Event)) throw invalidArgument("event", "an Event", event);
    Object.assign(event, { target: this, currentTarget: this, eventPhase: Event.AT_TARGET });
    const entries = entriesOf(this, event.type);
    for (const entry of [...entries]) {
      if (stopped.has(event) || !entries.has(entry)) continue;
      if (entry.once) entries.delete(entry);
      notify(entry.listener, this, event);
    }
    stopped.delete(event);
    Object.assign(event, { currentTarget: null, eventPhase: Event.NONE });
    return !event.defaultPrevented;
  }
}

/**
 * A listener's exception is an uncaught one, and does not keep the others from being called.
 * @param {Listener} listener
 * @param {EventTarget} target
 * @param {Event} event
 */
function notify(listener, target, event) {
  try {
    if (typeof listener === "function") listener.call(target, event);
    else listener.handleEvent(event);
  } catch (error) {
    addTick(() => {
      throw error;
    });
  }
}

/**
 * @param {object} target
 * @param {string} type
 */
function listenersOf(target, type) {
  return Array.from(entriesOf(target, type), (entry) => entry.listener);
}

module.exports = { CustomEvent, Event, EventTarget, listenersOf };
