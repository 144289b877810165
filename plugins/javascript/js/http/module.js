// What `node:http` and `node:https` have in common.

const { addLazily } = require("../lazy-members");

/** @param {any} Agent It decides the protocol of a request that names none. */
function httpModule(Agent) {
  const exported = {
    Agent,
    createServer: () => new (require("../net/server").Server)(),
    /** @param {unknown[]} args */
    get: (...args) => request(...args).end(),
    globalAgent: new Agent({ keepAlive: true }),
    request,
  };
  const usual = { _defaultAgent: exported.globalAgent };

  /** @param {unknown[]} args */
  function request(...args) {
    return new (require("./client-request").ClientRequest)(usual, ...args);
  }

  return addLazily(exported, ["Server"], () => require("../net/server"));
}

module.exports = { httpModule };
