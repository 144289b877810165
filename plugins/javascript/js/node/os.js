// `node:os`. It describes the sandbox, and says nothing of the real machine.

const native = require("../native");

/** All that a WebAssembly instance can address. Its limit is usually lower. */
const TOTAL_MEMORY = 2 ** 32;

const homedir = () => process.env.HOME ?? "/cache";

module.exports = {
  EOL: "\n",
  arch: () => process.arch,
  availableParallelism: () => 1,
  constants: { ...require("unenv/node/internal/os/constants") },
  cpus: () => [{ model: "wasm32", speed: 0, times: { user: 0, nice: 0, sys: 0, idle: 0, irq: 0 } }],
  devNull: "/dev/null",
  endianness: () => "LE",
  freemem: () => TOTAL_MEMORY - native.memorySize(),
  getPriority: () => 0,
  homedir,
  hostname: () => "proagent",
  loadavg: () => [0, 0, 0],
  machine: () => "wasm32",
  networkInterfaces: () => ({}),
  platform: () => "linux",
  release: () => "0.0.0",
  tmpdir: () => process.env.TMPDIR ?? "/cache",
  totalmem: () => TOTAL_MEMORY,
  type: () => "Linux",
  uptime: () => native.now() / 1e3,
  userInfo: () => ({ uid: -1, gid: -1, username: "proagent", homedir: homedir(), shell: null }),
  version: () => "proagent",
};
