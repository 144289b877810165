module.exports = {
  ...require("../../web/streams").classes,
  ...require("../../web/compression-streams"),
  ...require("../../web/text-streams"),
};
