module.exports = `a cycle sees ${Object.keys(require("./cycle-a"))}`;
