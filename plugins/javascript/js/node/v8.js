// `node:v8`, as far as it makes sense for another engine.

const { lateFunctions } = require("../lazy-members");
const native = require("../native");

function getHeapStatistics() {
  const size = native.memorySize();
  const limit = require("./os").totalmem();
  return {
    total_heap_size: size,
    total_heap_size_executable: 0,
    total_physical_size: size,
    total_available_size: limit - size,
    used_heap_size: size,
    heap_size_limit: limit,
    malloced_memory: size,
    peak_malloced_memory: size,
    does_zap_garbage: 0,
    number_of_native_contexts: 1,
    number_of_detached_contexts: 0,
    total_global_handles_size: 0,
    used_global_handles_size: 0,
    external_memory: 0,
  };
}

module.exports = {
  ...lateFunctions(["deserialize", "serialize"], () => require("../serialization")),
  getHeapSpaceStatistics: () => [],
  getHeapStatistics,
  /** V8 too passes over flags that it does not know. */
  setFlagsFromString() {},
  startupSnapshot: { isBuildingSnapshot: () => false },
};
