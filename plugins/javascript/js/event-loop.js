// Runs promise jobs, ticks, immediates, timers and responses, in Node's order, while the host waits.

const native = require("./native");

/**
 * @typedef {object} Task
 * @property {() => void} run
 * @property {boolean} keepsAlive
 * @property {number} due When to run it, on the clock of `native.now`.
 */

/** How long to wait for a response when no timer is due. The host's own limit is what ends it. */
const LONGEST_WAIT = 60_000;

/** @type {(() => void)[]} */
let ticks = [];
/** @type {Set<Task>} */
const immediates = new Set();
/** @type {Task[]} The soonest first. */
const timers = [];
/** @type {Map<number, () => void>} What to run when each request ends. */
const requests = new Map();
/** @type {Map<Promise<unknown>, unknown>} */
const unhandled = new Map();
/** @type {number | undefined} */
let turnTime;

/**
 * Runs the loop until `work` settles. Tasks that are left over wait for the next call.
 * @template T
 * @param {string} activity
 * @param {() => Promise<T>} work
 * @returns {T}
 */
function complete(activity, work) {
  turnTime = undefined;
  unhandled.clear();
  const promise = work();
  promise.catch(() => {});
  native.runJobs();
  drain();
  for (;;) {
    const outcome = native.outcome(promise);
    if (outcome) {
      for (const reason of unhandled.values()) {
        native.print(2, `Unhandled rejection: ${require("./failure").summarize(reason)}\n`);
      }
      return outcome[0];
    }
    if (!turn()) {
      // A lost rejection is the usual reason why nobody settled the promise.
      if (unhandled.size) throw unhandled.values().next().value;
      throw new Error(`${activity} waits for a promise that can never settle`);
    }
  }
}

function drain() {
  do {
    while (ticks.length) {
      const batch = ticks;
      ticks = [];
      for (const tick of batch) tick();
    }
    native.runJobs();
  } while (ticks.length);
}

/** Runs the tasks that are next, waiting for them if need be. Returns false if there are none. */
function turn() {
  turnTime = undefined;
  if (immediates.size) {
    for (const task of [...immediates]) if (immediates.delete(task)) runTask(task);
    if (requests.size) receive(0);
  } else if (requests.size) {
    receive(timers.length ? Math.max(0, timers[0].due - native.now()) : LONGEST_WAIT);
  } else if (timers.some((timer) => timer.keepsAlive)) {
    native.sleep(Math.max(0, timers[0].due - native.now()));
  } else {
    return false;
  }
  if (timers.length) {
    const now = (turnTime = native.now());
    while (timers[0]?.due <= now) runTask(/** @type {Task} */ (timers.shift()));
  }
  return true;
}

/** @param {number} wait The most milliseconds to wait for a response. */
function receive(wait) {
  for (const id of native.waitForResponses(Math.min(wait, LONGEST_WAIT))) {
    const onEnd = requests.get(id);
    requests.delete(id);
    turnTime = undefined;
    onEnd?.();
    drain();
  }
}

/**
 * @param {number} id
 * @param {() => void} onEnd
 * @returns {() => void} Gives the request up.
 */
function addRequest(id, onEnd) {
  requests.set(id, onEnd);
  return () => {
    if (requests.delete(id)) native.cancelRequest(id);
  };
}

/** @param {Task} task */
function runTask(task) {
  task.run();
  drain();
}

/** @param {() => void} callback */
function addTick(callback) {
  ticks.push(callback);
}

/** @param {Task} task */
function addImmediate(task) {
  immediates.add(task);
}

/**
 * @param {Task} task
 * @param {number} delay
 */
function addTimer(task, delay) {
  // One reading for the whole turn keeps the order of timers independent of the machine's speed.
  task.due = (turnTime ??= native.now()) + delay;
  timers.splice(timers.findLastIndex((timer) => timer.due <= task.due) + 1, 0, task);
}

/** @param {Task} task */
function cancel(task) {
  if (immediates.delete(task)) return;
  const index = timers.lastIndexOf(task);
  if (index >= 0) timers.splice(index, 1);
}

/**
 * Called by the engine.
 * @param {Promise<unknown>} promise
 * @param {unknown} reason
 * @param {boolean} isHandled
 */
function trackRejection(promise, reason, isHandled) {
  if (isHandled) unhandled.delete(promise);
  else unhandled.set(promise, reason);
}

module.exports = { addImmediate, addRequest, addTick, addTimer, cancel, complete, trackRejection };
