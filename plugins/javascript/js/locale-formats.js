// The engine formats dates and numbers one way, whatever locale and options it is given. Failing would
// cost the whole answer, so the answer gets a warning instead.

/** @type {[name: string, prototype: any, methods: string[]][]} */
const FORMATTERS = [
  ["Date", Date.prototype, ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"]],
  ["Number", Number.prototype, ["toLocaleString"]],
];

/** @type {Set<string>} */
let misused = new Set();
/** @type {string[] | undefined} Those from before the first query, which bear on every answer. */
let lasting;

function watchLocaleFormats() {
  for (const [name, prototype, methods] of FORMATTERS) {
    for (const method of methods) {
      const format = prototype[method];
      prototype[method] = function (/** @type {unknown[]} */ ...args) {
        if (args.some((arg) => arg !== undefined)) misused.add(`${name}.${method}`);
        return format.call(this);
      };
    }
  }
}

function beginQuery() {
  lasting ??= [...misused];
  misused = new Set(lasting);
}

function localeWarnings() {
  return [...misused].map((name) => `\`${name}\` ignores its locale and options in the sandbox`);
}

module.exports = { beginQuery, localeWarnings, watchLocaleFormats };
