// `node:dns`: the functions of `node:dns/promises`, with callbacks.

const promises = require("./dns/promises");

/**
 * @param {(...args: any[]) => Promise<any>} action
 * @param {(result: any) => unknown[]} toArguments
 */
function withCallback(action, toArguments = (result) => [result]) {
  const adapted = (/** @type {any[]} */ ...args) => {
    const callback = args.pop();
    action(...args).then(
      (result) => setImmediate(callback, null, ...toArguments(result)),
      (error) => setImmediate(callback, error),
    );
  };
  return Object.assign(adapted, { [Symbol.for("nodejs.util.promisify.custom")]: action });
}

const queries = Object.fromEntries(
  Object.entries(promises)
    .filter(([name]) => /^(resolve|reverse)/.test(name))
    .map(([name, query]) => [name, withCallback(/** @type {any} */ (query))]),
);

class Resolver extends promises.Resolver {}
Object.assign(Resolver.prototype, queries);

module.exports = {
  ...promises,
  ...queries,
  lookup: withCallback(promises.lookup, (found) =>
    Array.isArray(found) ? [found] : [found.address, found.family],
  ),
  promises,
  Resolver,
};
