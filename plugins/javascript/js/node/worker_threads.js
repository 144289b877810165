// `node:worker_threads`, as far as asking which thread this is.

module.exports = { isMainThread: true, parentPort: null, threadId: 0, workerData: null };
