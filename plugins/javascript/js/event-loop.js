// Runs promise jobs, ticks, immediates, timers and responses, in Node's order, while the host waits.

const native = require("./native");

/**
 * @typedef {object} Callback
 * @property {() => void} run
 * @property {unknown} [context] The async context in which it was registered.
 */
/**
 * @typedef {object} Timing
 * @property {boolean} keepsAlive
 * @property {number} due When to run it, on the clock of `native.now`.
 */
/** @typedef {Callback & Timing} Task */
/**
 * @typedef {object} Supervisor Deals with the failures that a server's own code does not.
 * @property {(error: unknown) => void} onException
 * @property {(reason: unknown, promise: Promise<unknown>) => void} onRejection
 */

/** How long to wait for a response when no timer is due. The host's own limit is what ends it. */
const LONGEST_WAIT = 60_000;

/** @type {Callback[]} */
let ticks = [];
/** @type {Set<Task>} */
const immediates = new Set();
/** @type {Task[]} The soonest first. */
const timers = [];
/** @type {Map<number, Callback>} What to run when each request ends. */
const requests = new Map();
/** @type {Map<Promise<unknown>, { reason: unknown, context: unknown }>} */
const unhandled = new Map();
/** @type {number | undefined} */
let turnTime;
/** @type {Supervisor | undefined} Without one, an exception ends the host's call. */
let supervisor;
let followsContext = false;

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
  enterContext(undefined);
  const promise = work();
  promise.catch(() => {});
  runJobs();
  drain();
  for (;;) {
    const outcome = native.outcome(promise);
    if (outcome) {
      for (const { reason } of unhandled.values()) {
        native.print(2, `Unhandled rejection: ${require("./failure").summarize(reason)}\n`);
      }
      return outcome[0];
    }
    if (!isAlive()) {
      // A lost rejection is the usual reason why nobody settled the promise.
      if (unhandled.size) throw unhandled.values().next().value?.reason;
      throw new Error(`${activity} waits for a promise that can never settle`);
    }
    turn(LONGEST_WAIT);
  }
}

/**
 * Keeps the loop going after a failure, and leaves it to `given` what becomes of that.
 * @param {Supervisor} given
 */
function supervise(given) {
  supervisor = given;
}

/** Whether anything is left that would keep Node running. */
function isAlive() {
  return immediates.size > 0 || requests.size > 0 || timers.some((timer) => timer.keepsAlive);
}

/** Milliseconds until the next immediate or timer is due. */
function timeToNextTask() {
  if (immediates.size) return 0;
  return timers.length ? Math.max(0, timers[0].due - native.now()) : Infinity;
}

/**
 * Runs the tasks that are next.
 * @param {number} patience The most milliseconds to wait for them.
 */
function turn(patience) {
  turnTime = undefined;
  const wait = Math.min(patience, timeToNextTask());
  for (const task of [...immediates]) if (immediates.delete(task)) runTask(task);
  if (requests.size) receive(wait);
  else if (wait > 0) native.sleep(wait);
  if (timers.length) {
    const now = (turnTime = native.now());
    while (timers[0]?.due <= now) runTask(/** @type {Task} */ (timers.shift()));
  }
}

/** @param {number} wait The most milliseconds to wait for a response. */
function receive(wait) {
  for (const id of native.waitForResponses(wait)) {
    const onEnd = requests.get(id);
    requests.delete(id);
    turnTime = undefined;
    if (onEnd) runTask(onEnd);
  }
}

/** @param {Callback} task */
function runTask(task) {
  invoke(task);
  drain();
}

/** @param {Callback} callback */
function invoke({ run, context }) {
  enterContext(context);
  if (!supervisor) return run();
  try {
    run();
  } catch (error) {
    supervisor.onException(error);
  }
}

function drain() {
  do {
    while (ticks.length) {
      const batch = ticks;
      ticks = [];
      for (const tick of batch) invoke(tick);
    }
    runJobs();
    if (supervisor && !ticks.length) reportRejections(supervisor);
  } while (ticks.length);
}

/** A callback of `queueMicrotask` can throw, and the jobs behind it must still run. */
function runJobs() {
  if (!supervisor) return native.runJobs();
  for (;;) {
    try {
      return native.runJobs();
    } catch (error) {
      supervisor.onException(error);
    }
  }
}

/** @param {Supervisor} to */
function reportRejections(to) {
  for (const [promise, { reason, context }] of unhandled) {
    ticks.push({ run: () => to.onRejection(reason, promise), context });
  }
  unhandled.clear();
}

/**
 * @param {number} id
 * @param {() => void} onEnd
 * @returns {() => void} Gives the request up.
 */
function addRequest(id, onEnd) {
  requests.set(id, { run: onEnd, context: currentContext() });
  return () => {
    if (requests.delete(id)) native.cancelRequest(id);
  };
}

/** @param {() => void} run */
function addTick(run) {
  ticks.push({ run, context: currentContext() });
}

/** @param {Task} task */
function addImmediate(task) {
  immediates.add(withContext(task));
}

/**
 * @param {Task} task
 * @param {number} delay
 */
function addTimer(task, delay) {
  // One reading for the whole turn keeps the order of timers independent of the machine's speed.
  task.due = (turnTime ??= native.now()) + delay;
  timers.splice(timers.findLastIndex((timer) => timer.due <= task.due) + 1, 0, withContext(task));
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
  else unhandled.set(promise, { reason, context: currentContext() });
}

/** From now on, each callback runs in the async context in which it was registered. */
function followContext() {
  followsContext = true;
}

function currentContext() {
  return followsContext ? native.asyncContext() : undefined;
}

/** @param {unknown} context */
function enterContext(context) {
  if (followsContext) native.setAsyncContext(context);
}

/**
 * A timer keeps its first context when it is started again.
 * @param {Task} task
 */
function withContext(task) {
  if (!("context" in task)) task.context = currentContext();
  return task;
}

module.exports = {
  addImmediate,
  addRequest,
  addTick,
  addTimer,
  cancel,
  complete,
  followContext,
  isAlive,
  runTask,
  supervise,
  timeToNextTask,
  trackRejection,
  turn,
};
