// `node:net`: addresses, and sockets and servers that fail where they would reach the system.

const { addLazily } = require("../lazy-members");
const sockets = require("../net/connect");

/** The host chooses among a name's addresses, so these settings are only remembered. */
let selectsFamily = true;
let attemptTimeout = 250;

/** @param {unknown[]} args */
const connect = (...args) => sockets.connect("http", args);

const net = {
  ...require("../net/addresses"),
  connect,
  createConnection: connect,
  createServer: () => new (require("../net/server").Server)(),
  getDefaultAutoSelectFamily: () => selectsFamily,
  getDefaultAutoSelectFamilyAttemptTimeout: () => attemptTimeout,
  setDefaultAutoSelectFamily: (/** @type {boolean} */ value) => void (selectsFamily = value),
  setDefaultAutoSelectFamilyAttemptTimeout: (/** @type {number} */ value) =>
    void (attemptTimeout = value),
};
addLazily(net, ["Server"], () => require("../net/server"));
addLazily(net, ["Socket", "Stream"], () => require("../net/socket"));

module.exports = net;
