module.exports = require("./util");
