// `node:perf_hooks`. QuickJS's own `performance.now` would jump when a snapshot is restored.

const native = require("../native");

module.exports = { performance: { now: native.now, timeOrigin: Date.now() - native.now() } };
