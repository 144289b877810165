// `node:os`. It describes the sandbox, and says nothing of the real machine.

module.exports = {
  EOL: "\n",
  arch: () => "wasm32",
  availableParallelism: () => 1,
  constants: { errno: {}, signals: {} },
  cpus: () => [{ model: "wasm32", speed: 0, times: { user: 0, nice: 0, sys: 0, idle: 0, irq: 0 } }],
  endianness: () => "LE",
  homedir: () => require("./process").env.HOME ?? "/cache",
  hostname: () => "proagent",
  platform: () => "linux",
  release: () => "0.0.0",
  tmpdir: () => require("./process").env.TMPDIR ?? "/cache",
  type: () => "Linux",
};
