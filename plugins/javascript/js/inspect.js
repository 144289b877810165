// Node's own `util.inspect` and `util.format`. They are large, so others require them late.

module.exports = require("node-inspect-extracted");
