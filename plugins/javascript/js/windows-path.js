// Windows paths, from a port of Node's own code.

module.exports = require("path-unified/win32");
