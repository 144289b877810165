// `http.Agent` and `https.Agent`. The host makes every connection, so an agent only holds its
// options, and no request calls it. That also passes over the agents of proxy libraries.

const EventEmitter = require("../node/events");

/**
 * Returns a plain function rather than a class, since older libraries call it on their own objects.
 * @param {string} protocol
 * @param {number} defaultPort
 * @param {Function} Base
 * @returns {any}
 */
function defineAgent(protocol, defaultPort, Base) {
  /**
   * @this {any}
   * @param {import("node:http").AgentOptions} [options]
   */
  function Agent(options) {
    if (!(this instanceof Agent)) return Reflect.construct(Agent, [options]);
    Reflect.apply(EventEmitter, this, []);
    return Object.assign(this, {
      defaultPort,
      protocol,
      options: { ...options },
      requests: {},
      sockets: {},
      freeSockets: {},
      keepAlive: options?.keepAlive ?? false,
      keepAliveMsecs: options?.keepAliveMsecs ?? 1000,
      maxSockets: options?.maxSockets ?? Infinity,
      maxFreeSockets: options?.maxFreeSockets ?? 256,
      maxTotalSockets: options?.maxTotalSockets ?? Infinity,
      scheduling: options?.scheduling ?? "lifo",
      totalSocketCount: 0,
    });
  }
  Object.setPrototypeOf(Agent.prototype, Base.prototype);
  return Object.assign(Agent, { defaultMaxSockets: Infinity });
}

const HttpAgent = defineAgent("http:", 80, EventEmitter);
Object.assign(HttpAgent.prototype, {
  addRequest() {},
  createConnection: (/** @type {unknown[]} */ ...args) => require("../node/net").connect(...args),
  destroy() {},
  getName: ({ host = "localhost", port = "", localAddress = "" } = {}) =>
    `${host}:${port}:${localAddress}`,
  keepSocketAlive: () => false,
  reuseSocket() {},
});

module.exports = { HttpAgent, HttpsAgent: defineAgent("https:", 443, HttpAgent) };
