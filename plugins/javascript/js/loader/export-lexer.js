// Node's own detector of CommonJS exports. It is large, so it is loaded only to import such a file.

module.exports = require("cjs-module-lexer");
