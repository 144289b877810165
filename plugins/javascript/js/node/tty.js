// `node:tty`. There is no terminal.

const { refusal } = require("../errors");

const WriteStream = refusal("tty.WriteStream");
// Libraries ask the prototype, without making a stream.
Object.assign(WriteStream.prototype, {
  getColorDepth: () => 1,
  hasColors: (count = 16) => count <= 2,
});

module.exports = { isatty: () => false, WriteStream };
