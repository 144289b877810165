// Plurals, lists and relative times, in American English.

const { joinParts, resolveLocale, supportedLocalesOf } = require("./locale");

/** @typedef {Record<string, any>} Options */

/** @type {Record<string, [one: string, many: string, narrow: string]>} */
const SHORT_UNITS = {
  second: ["sec.", "sec.", "s"],
  minute: ["min.", "min.", "m"],
  hour: ["hr.", "hr.", "h"],
  day: ["day", "days", "d"],
  week: ["wk.", "wk.", "w"],
  month: ["mo.", "mo.", "mo"],
  quarter: ["qtr.", "qtrs.", "q"],
  year: ["yr.", "yr.", "y"],
};

class Phrasing {
  #options;

  static supportedLocalesOf = supportedLocalesOf;

  /**
   * @param {Intl.LocalesArgument} locales
   * @param {Options} options
   */
  constructor(locales, options) {
    this.#options = { locale: resolveLocale(`Intl.${new.target.name}`, locales), ...options };
  }

  /** @returns {Options} */
  resolvedOptions() {
    return { ...this.#options };
  }
}

class PluralRules extends Phrasing {
  /**
   * @param {Intl.LocalesArgument} [locales]
   * @param {Options} [options]
   */
  constructor(locales, { type = "cardinal" } = {}) {
    const pluralCategories = type === "ordinal" ? ["few", "one", "two", "other"] : ["one", "other"];
    super(locales, { type, pluralCategories });
  }

  /** @param {number} number */
  select(number) {
    const size = Math.abs(number);
    if (this.resolvedOptions().type !== "ordinal") return size === 1 ? "one" : "other";
    const isTeen = size % 100 > 10 && size % 100 < 20;
    return (!isTeen && ["other", "one", "two", "few"][size % 10]) || "other";
  }
}

class ListFormat extends Phrasing {
  /**
   * @param {Intl.LocalesArgument} [locales]
   * @param {Options} [options]
   */
  constructor(locales, { type = "conjunction", style = "long" } = {}) {
    super(locales, { type, style });
  }

  /** @param {Iterable<string>} list */
  format(list) {
    return joinParts(this.formatToParts(list));
  }
  /** @param {Iterable<string>} list */
  formatToParts(list = []) {
    const { type, style } = this.resolvedOptions();
    const items = [...list];
    const usual = type === "unit" && style === "narrow" ? " " : ", ";
    let word = type === "disjunction" ? "or" : undefined;
    if (type === "conjunction" && style !== "narrow") word = style === "short" ? "&" : "and";
    const last = word ? `${items.length > 2 ? "," : ""} ${word} ` : usual;
    return items
      .flatMap((value, at) => [
        { type: "literal", value: at === items.length - 1 ? last : usual },
        { type: "element", value },
      ])
      .slice(1);
  }
}

class RelativeTimeFormat extends Phrasing {
  /**
   * @param {Intl.LocalesArgument} [locales]
   * @param {Options} [options]
   */
  constructor(locales, { style = "long", numeric = "always" } = {}) {
    super(locales, { style, numeric, numberingSystem: "latn" });
  }

  /**
   * @param {number} amount
   * @param {string} given A unit, in the singular or the plural.
   */
  format(amount, given) {
    const unit = given.replace(/s$/, "");
    if (!SHORT_UNITS[unit]) throw new RangeError(`Invalid unit argument for format() '${given}'`);
    const { style, numeric } = this.resolvedOptions();
    const [one, many, narrow] = style === "long" ? [unit, `${unit}s`] : SHORT_UNITS[unit];
    const idiom = numeric === "auto" && idiomFor(Number(amount), unit, one);
    if (idiom) return idiom;
    const number = Math.abs(amount).toLocaleString();
    const span = style === "narrow" ? number + narrow : `${number} ${number === "1" ? one : many}`;
    return amount < 0 || Object.is(amount, -0) ? `${span} ago` : `in ${span}`;
  }
}

/**
 * @param {number} amount
 * @param {string} unit
 * @param {string} name
 */
function idiomFor(amount, unit, name) {
  if (unit === "day") return ["yesterday", "today", "tomorrow"][amount + 1];
  if (unit === "second") return amount === 0 && "now";
  if (unit === "minute" || unit === "hour") return amount === 0 && `this ${unit}`;
  return [`last ${name}`, `this ${name}`, `next ${name}`][amount + 1];
}

module.exports = { ListFormat, PluralRules, RelativeTimeFormat };
