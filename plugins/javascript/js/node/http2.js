// `node:http2`, as far as the constants that packages read while they load.

module.exports = {
  constants: { ...require("unenv/node/internal/http2/constants") },
  sensitiveHeaders: Symbol("nodejs.http2.sensitiveHeaders"),
};
