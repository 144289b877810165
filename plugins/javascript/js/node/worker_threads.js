// `node:worker_threads`, for a program that has one thread.

const { addLazily } = require("../lazy-members");

/** @type {Map<unknown, unknown>} */
const environment = new Map();

const threads = {
  getEnvironmentData: (/** @type {unknown} */ key) => environment.get(key),
  isMainThread: true,
  /** Nothing is sent to another thread, so the mark has no use. */
  markAsUntransferable() {},
  parentPort: null,
  resourceLimits: {},
  setEnvironmentData: (/** @type {unknown} */ key, /** @type {unknown} */ value) =>
    void environment.set(key, value),
  SHARE_ENV: Symbol.for("nodejs.worker_threads.SHARE_ENV"),
  threadId: 0,
  workerData: null,
};

addLazily(threads, ["Worker"], () => require("../worker"));

module.exports = addLazily(
  threads,
  ["BroadcastChannel", "MessageChannel", "MessagePort", "receiveMessageOnPort"],
  () => require("../web/channels"),
);
