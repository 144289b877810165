// `node:tls`. The host makes every secure connection, with its own authorities.

const { addLazily } = require("../lazy-members");
const sockets = require("../net/connect");

class SecureContext {
  context = {};
}

const tls = {
  ...require("unenv/node/internal/tls/constants"),
  connect: (/** @type {unknown[]} */ ...args) => sockets.connect("https", args),
  createSecureContext: () => new SecureContext(),
  createServer: () => new (require("../net/server").Server)(),
  getCiphers: () => [],
  rootCertificates: [],
  SecureContext,
};
addLazily(tls, ["Server"], () => require("../net/server"));
addLazily(tls, ["TLSSocket"], () => require("../net/socket"));

module.exports = tls;
