module.exports = { ...require("../../web/streams").classes, ...require("../../web/text-streams") };
