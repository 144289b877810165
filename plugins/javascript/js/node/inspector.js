// `node:inspector`, as far as asking whether a debugger is attached.

module.exports = { close() {}, url: () => undefined };
