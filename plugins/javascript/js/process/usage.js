// The members of `process` that measure time and memory.

const native = require("../native");

/** All that WebAssembly can address. The host's limit is lower, but the runtime is not told it. */
const ADDRESSABLE_BYTES = 2 ** 32;

const UNCOUNTED_RESOURCES = [
  "fsRead",
  "fsWrite",
  "involuntaryContextSwitches",
  "ipcReceived",
  "ipcSent",
  "majorPageFault",
  "minorPageFault",
  "sharedMemorySize",
  "signalsCount",
  "swappedOut",
  "systemCPUTime",
  "unsharedDataSize",
  "unsharedStackSize",
  "voluntaryContextSwitches",
];

function hrtime([sinceSeconds, sinceNanoseconds] = [0, 0]) {
  const elapsed = Math.round(native.now() * 1e6) - sinceSeconds * 1e9 - sinceNanoseconds;
  return [Math.floor(elapsed / 1e9), elapsed % 1e9];
}
hrtime.bigint = () => BigInt(Math.round(native.now() * 1e6));

/** The engine could tell its share only by walking the whole heap. */
function memoryUsage() {
  const size = native.memorySize();
  return { rss: size, heapTotal: size, heapUsed: size, external: 0, arrayBuffers: 0 };
}
memoryUsage.rss = native.memorySize;

/** WASI has no clock for the processor's time, so all the time that has passed counts. */
function cpuUsage(since = { user: 0, system: 0 }) {
  return { user: Math.round(native.now() * 1e3) - since.user, system: 0 };
}

function resourceUsage() {
  return {
    ...Object.fromEntries(UNCOUNTED_RESOURCES.map((name) => [name, 0])),
    maxRSS: native.memorySize() / 1024,
    userCPUTime: cpuUsage().user,
  };
}

module.exports = {
  availableMemory: () => ADDRESSABLE_BYTES - native.memorySize(),
  // Node's way to say that no limit is known.
  constrainedMemory: () => 0,
  cpuUsage,
  hrtime,
  memoryUsage,
  resourceUsage,
  uptime: () => native.now() / 1e3,
};
