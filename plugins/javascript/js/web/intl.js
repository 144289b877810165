// `Intl`, and the comparison behind `localeCompare`. The formats are in `js/intl/`.

const { refuseMissing } = require("../errors");
const { addLazily } = require("../lazy-members");
const native = require("../native");

const DEFAULT_LOCALE = "en-US";
const SENSITIVITIES = ["base", "accent", "case", "variant"];

/** @type {Map<string, (left: string, right: string) => number>} */
const comparisons = new Map();

/**
 * @param {Intl.LocalesArgument} locales
 * @param {Intl.CollatorOptions} [options]
 */
function resolve(locales, options = {}) {
  const { sensitivity = "variant", numeric, caseFirst, ignorePunctuation } = options;
  if (!SENSITIVITIES.includes(sensitivity)) {
    throw new RangeError(`Value ${sensitivity} out of range for the option sensitivity`);
  }
  return {
    locale: String((Array.isArray(locales) ? locales[0] : locales) ?? DEFAULT_LOCALE),
    sensitivity,
    ignorePunctuation: Boolean(ignorePunctuation),
    numeric: numeric === undefined ? numeric : Boolean(numeric),
    caseFirst,
  };
}

/**
 * Sorting asks for the same comparison again for each pair, so they are kept.
 * @param {Intl.LocalesArgument} locales
 * @param {Intl.CollatorOptions} [options]
 */
function comparison(locales, options) {
  const key = options
    ? `${locales} ${options.sensitivity} ${options.numeric} ${options.caseFirst} ${options.ignorePunctuation}`
    : `${locales}`;
  let compare = comparisons.get(key);
  if (!compare) {
    const resolved = resolve(locales, options);
    comparisons.set(key, (compare = native.collator(resolved.locale, resolved)));
  }
  return compare;
}

/**
 * Works with or without `new`.
 * @param {Intl.LocalesArgument} [locales]
 * @param {Intl.CollatorOptions} [options]
 */
function Collator(locales, options) {
  const compare = comparison(locales, options);
  const { numeric = false, caseFirst = "false", ...resolved } = resolve(locales, options);
  return Object.assign(Object.create(Collator.prototype), {
    /**
     * @param {unknown} left
     * @param {unknown} right
     */
    compare: (left, right) => compare(`${left}`, `${right}`),
    resolvedOptions: () => ({
      ...resolved,
      usage: "sort",
      collation: "default",
      numeric,
      caseFirst,
    }),
  });
}

Collator.supportedLocalesOf = (/** @type {Intl.LocalesArgument} */ locales) =>
  require("../intl/locale").getCanonicalLocales(locales);

/**
 * The oldest classes of `Intl` work without `new`.
 * @param {new (...args: any[]) => object} Class
 */
function callable(Class) {
  return new Proxy(Class, { apply: (_class, _this, args) => new Class(...args) });
}

const available = { Collator, [Symbol.toStringTag]: "Intl" };
addLazily(available, ["getCanonicalLocales", "Locale"], () => require("../intl/locale"));
addLazily(available, ["Segmenter"], () => require("../intl/segmenter"));
addLazily(available, ["ListFormat", "PluralRules", "RelativeTimeFormat"], () =>
  require("../intl/phrases"),
);
addLazily(available, ["DateTimeFormat"], () => ({
  DateTimeFormat: callable(require("../intl/dates").DateTimeFormat),
}));
addLazily(available, ["NumberFormat"], () => ({
  NumberFormat: callable(require("../intl/numbers").NumberFormat),
}));
refuseMissing(available, "Intl", ["DisplayNames", "supportedValuesOf"]);

module.exports = { comparison, Intl: available };
