exports.reexported = "re-export";
