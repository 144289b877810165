// `toLocaleString` and its kin. The runtime formats in American English and UTC, whatever it is asked
// for. Failing would cost the whole answer, so the answer gets a warning instead.

/** @type {Set<string>} */
let warnings = new Set();
/** @type {string[] | undefined} Those from before the first query, which bear on every answer. */
let lasting;

function watchLocaleFormats() {
  for (const method of /** @type {const} */ ([
    "toLocaleString",
    "toLocaleDateString",
    "toLocaleTimeString",
  ])) {
    Date.prototype[method] = function (/** @type {any[]} */ ...[locales, options]) {
      return require("./intl/dates").formatDate(method, this, locales, options);
    };
  }
  for (const { name, prototype } of [Number, BigInt]) {
    /** @param {any[]} args */
    function value(...[locales, options]) {
      const { NumberFormat } = require("./intl/numbers");
      // @ts-expect-error It is a method.
      return new NumberFormat(locales, options, `${name}.toLocaleString`).format(this.valueOf());
    }
    Object.defineProperty(prototype, "toLocaleString", {
      value,
      configurable: true,
      writable: true,
    });
  }
}

/**
 * @param {string} user The name of what formats.
 * @param {string} setting
 */
function noteIgnored(user, setting) {
  warnings.add(`\`${user}\` ignores its ${setting} in the sandbox`);
}

function beginQuery() {
  lasting ??= [...warnings];
  warnings = new Set(lasting);
}

function localeWarnings() {
  return [...warnings];
}

module.exports = { beginQuery, localeWarnings, noteIgnored, watchLocaleFormats };
