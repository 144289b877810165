module.exports = require("../path");
