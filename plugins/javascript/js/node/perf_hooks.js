// `node:perf_hooks`. QuickJS's own `performance.now` would jump when a snapshot is restored.

const { refusal } = require("../errors");
const { lateFunctions } = require("../lazy-members");
const native = require("../native");

/** @typedef {string | number} Moment The name of a mark, or a time. */

/** @typedef {PerformanceEntry} Entry */

class PerformanceEntry {
  /**
   * @param {string} entryType
   * @param {string} name
   * @param {number} startTime
   * @param {number} duration
   * @param {unknown} detail
   */
  constructor(entryType, name, startTime, duration, detail = null) {
    this.name = `${name}`;
    this.entryType = entryType;
    this.startTime = startTime;
    this.duration = duration;
    this.detail = detail;
  }

  toJSON() {
    return { ...this };
  }
}

class PerformanceMark extends PerformanceEntry {}
class PerformanceMeasure extends PerformanceEntry {}

class PerformanceObserverEntryList {
  #entries;

  /** @param {Entry[]} entries */
  constructor(entries) {
    this.#entries = entries;
  }

  getEntries() {
    return find(this.#entries);
  }
  /**
   * @param {string} name
   * @param {string} [type]
   */
  getEntriesByName(name, type) {
    return find(this.#entries, type, name);
  }
  /** @param {string} type */
  getEntriesByType(type) {
    return find(this.#entries, type);
  }
}

/** @type {Entry[]} */
let entries = [];
/** @type {Map<PerformanceObserver, (entry: Entry) => void>} */
const observers = new Map();

class PerformanceObserver {
  static supportedEntryTypes = ["mark", "measure"];
  #callback;
  /** @type {string[]} */
  #types = [];
  /** @type {Entry[]} */
  #unreported = [];

  /** @param {(list: PerformanceObserverEntryList, observer: PerformanceObserver) => void} callback */
  constructor(callback) {
    this.#callback = callback;
  }

  /** @param {{ entryTypes?: string[], type?: string, buffered?: boolean }} options */
  observe({ entryTypes, type = "", buffered }) {
    this.#types = entryTypes ?? [...this.#types, type];
    observers.set(this, (entry) => this.#notice(entry));
    if (buffered && type) for (const entry of find(entries, type)) this.#notice(entry);
  }
  disconnect() {
    observers.delete(this);
    this.#types = [];
    this.#unreported = [];
  }
  takeRecords() {
    return this.#unreported.splice(0);
  }
  /** @param {Entry} entry */
  #notice(entry) {
    if (!this.#types.includes(entry.entryType) || this.#unreported.push(entry) > 1) return;
    setImmediate(() => {
      const records = this.takeRecords();
      if (records.length) this.#callback(new PerformanceObserverEntryList(records), this);
    });
  }
}

/** @param {Entry} entry */
function record(entry) {
  entries.push(entry);
  for (const notice of observers.values()) notice(entry);
  return entry;
}

/** @param {Moment | undefined} moment */
function timeOf(moment) {
  if (typeof moment !== "string") return moment;
  const mark = entries.findLast((entry) => matches(entry, "mark", moment));
  if (mark) return mark.startTime;
  throw new SyntaxError(`The "${moment}" performance mark has not been set`);
}

/**
 * @param {Entry} entry
 * @param {string} [type]
 * @param {string} [name]
 */
function matches(entry, type = entry.entryType, name = entry.name) {
  return entry.entryType === type && entry.name === name;
}

/**
 * @param {Entry[]} among
 * @param {string} [type]
 * @param {string} [name]
 */
function find(among, type, name) {
  return among
    .filter((entry) => matches(entry, type, name))
    .sort((left, right) => left.startTime - right.startTime);
}

/** @param {string} type */
function clearing(type) {
  return (/** @type {string | undefined} */ name) => {
    entries = entries.filter((entry) => !matches(entry, type, name));
  };
}

class Performance {}

const performance = {
  clearMarks: clearing("mark"),
  clearMeasures: clearing("measure"),
  clearResourceTimings: clearing("resource"),
  /** Node too gives zeros until it has measured. */
  eventLoopUtilization: () => ({ idle: 0, active: 0, utilization: 0 }),
  getEntries: () => find(entries),
  /**
   * @param {string} name
   * @param {string} [type]
   */
  getEntriesByName: (name, type) => find(entries, type, name),
  getEntriesByType: (/** @type {string} */ type) => find(entries, type),
  /**
   * @param {string} name
   * @param {{ startTime?: number, detail?: unknown }} [options]
   */
  mark: (name, options) =>
    record(
      new PerformanceMark("mark", name, options?.startTime ?? native.now(), 0, options?.detail),
    ),
  /** undici reports each request here. No timings of resources are kept. */
  markResourceTiming() {},
  /**
   * @param {string} name
   * @param {string | { start?: Moment, end?: Moment, duration?: number, detail?: unknown }} [from]
   * @param {string} [endMark]
   */
  measure(name, from, endMark) {
    const {
      start,
      end = endMark,
      duration,
      detail,
    } = typeof from === "string" ? { start: from } : (from ?? {});
    let [first, last] = [timeOf(start), timeOf(end)];
    last ??= first === undefined || duration === undefined ? native.now() : first + duration;
    first ??= duration === undefined ? 0 : last - duration;
    return record(new PerformanceMeasure("measure", name, first, last - first, detail));
  },
  now: native.now,
  setResourceTimingBufferSize() {},
  // The clock of `now` stands still while the state is stored.
  get timeOrigin() {
    return Date.now() - native.now();
  },
  timerify: refusal("performance.timerify"),
};

Object.setPrototypeOf(performance, Performance.prototype);

module.exports = {
  ...lateFunctions(["createHistogram", "monitorEventLoopDelay"], () => require("../histogram")),
  constants: { ...require("unenv/node/internal/perf_hooks/constants") },
  performance,
  Performance,
  PerformanceEntry,
  PerformanceMark,
  PerformanceMeasure,
  PerformanceObserver,
  PerformanceObserverEntryList,
};
