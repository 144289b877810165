exports.early = true;
exports.seen = require("./cycle-b");
