const { isMainThread, parentPort, workerData } = require("node:worker_threads");

parentPort.on("message", (number) => {
  Atomics.store(workerData.cells, 0, number * 2);
  Atomics.notify(workerData.cells, 0);
  parentPort.postMessage({ isMainThread });
  process.exit(3);
});
