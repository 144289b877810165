// `node:dns/promises`. Only the host looks names up, since a name could carry text out of the sandbox.

const { LIMITS, unavailable } = require("../../errors");
const { isIP } = require("../../net/addresses");

const QUERIES = [
  "",
  "4",
  "6",
  "Any",
  "Caa",
  "Cname",
  "Mx",
  "Naptr",
  "Ns",
  "Ptr",
  "Soa",
  "Srv",
  "Txt",
]
  .map((type) => `resolve${type}`)
  .concat("reverse");

let resultOrder = "verbatim";

/**
 * Answers for an address, and for this machine's own name.
 * @param {string} name
 * @param {{ all?: boolean } | number} [options]
 */
async function lookup(name, options) {
  const address = name === "localhost" ? "127.0.0.1" : name;
  const family = isIP(address);
  if (!family) throw unavailable(`looking up \`${name}\``, LIMITS.sockets);
  return typeof options === "object" && options?.all ? [{ address, family }] : { address, family };
}

/** @param {string} name */
async function query(name) {
  throw unavailable(`looking up \`${name}\``, LIMITS.sockets);
}

const queries = Object.fromEntries(QUERIES.map((name) => [name, query]));
const servers = { getServers: () => [], setServers() {} };

class Resolver {
  cancel() {}
}
Object.assign(Resolver.prototype, queries, servers);

module.exports = {
  ...require("unenv/node/internal/dns/constants"),
  ...queries,
  ...servers,
  getDefaultResultOrder: () => resultOrder,
  lookup,
  Resolver,
  setDefaultResultOrder: (/** @type {string} */ order) => void (resultOrder = order),
};
