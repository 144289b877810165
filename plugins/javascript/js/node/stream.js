const stream = require("../portable-stream");

// The package has these functions, but leaves out the code behind them.
for (const name of /** @type {const} */ (["Duplex", "Readable", "Writable"])) {
  for (const way of /** @type {const} */ (["fromWeb", "toWeb"])) {
    stream[name][way] = (/** @type {any} */ given, /** @type {any} */ options) =>
      /** @type {any} */ (require("../web/node-streams")[name][way](given, options));
  }
}

module.exports = stream;
