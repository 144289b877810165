// `Intl.NumberFormat`, in American English.

const { unavailable } = require("../errors");
const { joinParts, resolveLocale, supportedLocalesOf } = require("./locale");

/** @typedef {{ type: string, value: string }} Part */
/** @typedef {{ digits: string, point: number }} Decimal The value is 0.`digits` times 10 to `point`. */

/** @type {Record<string, string>} Any other currency is written as its code. */
// prettier-ignore
const SYMBOLS = {
  AUD: "A$", BRL: "R$", CAD: "CA$", CNY: "CN¥", EUR: "€", GBP: "£", HKD: "HK$", ILS: "₪", INR: "₹",
  JPY: "¥", KRW: "₩", MXN: "MX$", NZD: "NZ$", PHP: "₱", TWD: "NT$", USD: "$", VND: "₫",
};
const WITHOUT_CENTS = ["CLP", "ISK", "JPY", "KRW", "VND"];

const MAGNITUDES = {
  short: ["", "K", "M", "B", "T"],
  long: ["", "thousand", "million", "billion", "trillion"],
};

/** @type {Record<string, [short: string, shortPlural: string, narrow: string]>} */
const UNITS = {
  byte: ["byte", "byte", "B"],
  day: ["day", "days", "d"],
  gigabyte: ["GB", "GB", "GB"],
  hour: ["hr", "hr", "h"],
  kilobyte: ["kB", "kB", "kB"],
  kilometer: ["km", "km", "km"],
  megabyte: ["MB", "MB", "MB"],
  meter: ["m", "m", "m"],
  millisecond: ["ms", "ms", "ms"],
  minute: ["min", "min", "m"],
  month: ["mth", "mths", "m"],
  second: ["sec", "sec", "s"],
  terabyte: ["TB", "TB", "TB"],
  week: ["wk", "wks", "w"],
  year: ["yr", "yrs", "y"],
};

class NumberFormat {
  /** @type {Record<string, any>} */
  #options;

  static supportedLocalesOf = supportedLocalesOf;

  /**
   * @param {Intl.LocalesArgument} [locales]
   * @param {Record<string, any>} [options]
   */
  constructor(locales, options = {}, user = "Intl.NumberFormat") {
    const { style = "decimal", notation = "standard", signDisplay = "auto" } = options;
    if (style === "currency" && !options.currency) {
      throw new TypeError("Currency code is required with currency style.");
    }
    this.#options = {
      locale: resolveLocale(user, locales),
      numberingSystem: "latn",
      ...options,
      style,
      notation,
      signDisplay,
      minimumIntegerDigits: options.minimumIntegerDigits ?? 1,
      useGrouping: options.useGrouping ?? (notation === "compact" ? "min2" : "auto"),
      ...precisionOf(options),
    };
  }

  resolvedOptions() {
    return { ...this.#options };
  }
  /** It is bound, as in `numbers.map(formatter.format)`. */
  get format() {
    return (/** @type {unknown} */ value) => joinParts(this.formatToParts(value));
  }
  /** @param {unknown} given */
  formatToParts(given) {
    const options = this.#options;
    const value = typeof given === "bigint" ? given : Number(given);
    const number = numberParts(value, options);
    const isZero = number.every((it) => !/[1-9∞]/.test(it.value));
    return [...signParts(value, isZero, options.signDisplay), ...withStyle(number, options)];
  }
}

/** @param {Record<string, any>} options */
function precisionOf(options) {
  const { style, currency, minimumFractionDigits: least, maximumFractionDigits: most } = options;
  if (options.minimumSignificantDigits || options.maximumSignificantDigits) {
    const { minimumSignificantDigits = 1, maximumSignificantDigits = 21 } = options;
    return { minimumSignificantDigits, maximumSignificantDigits };
  }
  // A compact number has a rule of its own.
  if (options.notation === "compact" && least === undefined && most === undefined) return {};
  const cents = style === "currency" && !WITHOUT_CENTS.includes(currency.toUpperCase()) ? 2 : 0;
  const minimumFractionDigits = least ?? Math.min(cents, most ?? cents);
  const usual = style === "currency" || style === "percent" ? cents : 3;
  const maximumFractionDigits = most ?? Math.max(usual, minimumFractionDigits);
  if (minimumFractionDigits > maximumFractionDigits) {
    throw new RangeError("maximumFractionDigits value is out of range.");
  }
  return { minimumFractionDigits, maximumFractionDigits };
}

/**
 * @param {number | bigint} value
 * @param {boolean} isZero Whether it is, once rounded.
 * @param {string} display
 */
function signParts(value, isZero, display) {
  if (display === "never" || (isZero && ["exceptZero", "negative"].includes(display))) return [];
  if (value < 0 || Object.is(value, -0)) return [part("minusSign", "-")];
  return ["always", "exceptZero"].includes(display) ? [part("plusSign", "+")] : [];
}

/**
 * @param {number | bigint} value
 * @param {Record<string, any>} options
 */
function numberParts(value, options) {
  if (Number.isNaN(value)) return [part("nan", "NaN")];
  if (value === Infinity || value === -Infinity) return [part("infinity", "∞")];
  const { digits, point: plainPoint } = toDecimal(value);
  const point = plainPoint + (options.style === "percent" && value ? 2 : 0);
  if (options.notation === "standard")
    return digitParts(round({ digits, point }, options), options);
  if (options.notation !== "compact") throw unavailable(`the ${options.notation} notation`);

  let magnitude = Math.min(4, Math.max(0, Math.floor((point - 1) / 3)));
  const scaled = () => round({ digits, point: point - 3 * magnitude }, options);
  // Rounding may reach the next magnitude, as 999,999 does.
  if (scaled().point > 3 && magnitude < 4) magnitude++;
  const parts = digitParts(scaled(), options);
  if (!magnitude) return parts;
  if (options.compactDisplay !== "long" || options.style === "currency") {
    return [...parts, part("compact", MAGNITUDES.short[magnitude])];
  }
  return [...parts, part("literal", " "), part("compact", MAGNITUDES.long[magnitude])];
}

/**
 * @param {number | bigint} value
 * @returns {Decimal}
 */
function toDecimal(value) {
  if (typeof value === "bigint") {
    const digits = `${value}`.replace("-", "");
    return { digits, point: digits.length };
  }
  const [mantissa, exponent] = Math.abs(value).toExponential().split("e");
  return { digits: mantissa.replace(".", ""), point: Number(exponent) + 1 };
}

/**
 * Rounds half away from zero. It works on the digits, so that 1.005 becomes 1.01.
 * @param {Decimal} decimal
 * @param {Record<string, any>} options
 * @returns {Decimal}
 */
function round({ digits, point }, { maximumSignificantDigits, maximumFractionDigits: most }) {
  const kept = maximumSignificantDigits ?? (most === undefined ? Math.max(2, point) : point + most);
  if (kept >= digits.length) return { digits, point };
  const rounded = kept < 0 ? 0n : BigInt(digits.slice(0, kept)) + (digits[kept] >= "5" ? 1n : 0n);
  if (!rounded) return { digits: "0", point: 1 };
  return { digits: `${rounded}`, point: point + `${rounded}`.length - kept };
}

/**
 * @param {Decimal} decimal
 * @param {Record<string, any>} options
 */
function digitParts({ digits, point }, options) {
  const { minimumSignificantDigits, minimumFractionDigits = 0, useGrouping } = options;
  const whole = digits
    .slice(0, Math.max(0, point))
    .padEnd(point, "0")
    .padStart(options.minimumIntegerDigits, "0");
  const fraction = ("0".repeat(Math.max(0, -point)) + digits.slice(Math.max(0, point)))
    .replace(/0+$/, "")
    .padEnd(
      minimumSignificantDigits ? minimumSignificantDigits - point : minimumFractionDigits,
      "0",
    );
  const isGrouped = useGrouping && whole.length > (useGrouping === "min2" ? 4 : 3);
  const groups = isGrouped ? whole.split(/(?=(?:\d{3})+$)/) : [whole];
  const parts = groups.flatMap((group) => [part("group", ","), part("integer", group)]).slice(1);
  return fraction ? [...parts, part("decimal", "."), part("fraction", fraction)] : parts;
}

/**
 * @param {Part[]} number
 * @param {Record<string, any>} options
 */
function withStyle(number, { style, currency, currencyDisplay, unit, unitDisplay }) {
  if (style === "percent") return [...number, part("percentSign", "%")];
  if (style === "currency") {
    if (currencyDisplay === "name") throw unavailable("a currency's name");
    const code = currency.toUpperCase();
    const symbol = currencyDisplay === "code" ? undefined : SYMBOLS[code];
    if (!symbol) return [part("currency", code), part("literal", "\xa0"), ...number];
    const narrow = symbol.slice(-1);
    return [part("currency", currencyDisplay === "narrowSymbol" ? narrow : symbol), ...number];
  }
  if (style !== "unit") return number;
  if (!UNITS[unit]) throw unavailable(`the unit \`${unit}\``);
  if (unitDisplay === "narrow") return [...number, part("unit", UNITS[unit][2])];
  const [one, many] = unitDisplay === "long" ? [unit, `${unit}s`] : UNITS[unit];
  return [...number, part("literal", " "), part("unit", joinParts(number) === "1" ? one : many)];
}

/**
 * @param {string} type
 * @param {string} value
 * @returns {Part}
 */
function part(type, value) {
  return { type, value };
}

module.exports = { NumberFormat };
