// `node:perf_hooks`. QuickJS's own `performance.now` would jump when a snapshot is restored.

const { refusal } = require("../errors");
const native = require("../native");

/**
 * @typedef {object} Entry
 * @property {string} name
 * @property {string} entryType
 * @property {number} startTime
 * @property {number} duration
 * @property {unknown} detail
 */
/** @typedef {string | number} Moment The name of a mark, or a time. */

/** @type {Entry[]} */
let entries = [];

/**
 * @param {string} entryType
 * @param {string} name
 * @param {number} startTime
 * @param {number} duration
 * @param {unknown} detail
 */
function record(entryType, name, startTime, duration, detail = null) {
  const entry = { name: `${name}`, entryType, startTime, duration, detail };
  entries.push(entry);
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
 * @param {string} [type]
 * @param {string} [name]
 */
function find(type, name) {
  return entries
    .filter((entry) => matches(entry, type, name))
    .sort((left, right) => left.startTime - right.startTime);
}

/** @param {string} type */
function clearing(type) {
  return (/** @type {string | undefined} */ name) => {
    entries = entries.filter((entry) => !matches(entry, type, name));
  };
}

const performance = {
  clearMarks: clearing("mark"),
  clearMeasures: clearing("measure"),
  clearResourceTimings: clearing("resource"),
  eventLoopUtilization: refusal("performance.eventLoopUtilization"),
  getEntries: () => find(),
  /**
   * @param {string} name
   * @param {string} [type]
   */
  getEntriesByName: (name, type) => find(type, name),
  getEntriesByType: (/** @type {string} */ type) => find(type),
  /**
   * @param {string} name
   * @param {{ startTime?: number, detail?: unknown }} [options]
   */
  mark: (name, options) =>
    record("mark", name, options?.startTime ?? native.now(), 0, options?.detail),
  markResourceTiming: refusal("performance.markResourceTiming"),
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
    return record("measure", name, first, last - first, detail);
  },
  now: native.now,
  setResourceTimingBufferSize: refusal("performance.setResourceTimingBufferSize"),
  // The clock of `now` stands still while the state is stored.
  get timeOrigin() {
    return Date.now() - native.now();
  },
  timerify: refusal("performance.timerify"),
};

module.exports = { performance };
