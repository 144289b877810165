// `Intl.DateTimeFormat`, in American English. The sandbox's clock is in UTC, and it has no data on
// other time zones.

const { unavailable } = require("../errors");
const { noteIgnored } = require("../locale-formats");
const { joinParts, resolveLocale, supportedLocalesOf } = require("./locale");

/** @typedef {{ type: string, value: string }} Part */
/** @typedef {Record<string, any>} Options */

const MONTHS =
  "January February March April May June July August September October November December";
const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday";

const DATE_FIELDS = ["weekday", "year", "month", "day"];
const TIME_FIELDS = ["hour", "minute", "second", "fractionalSecondDigits"];
const USUAL_DATE = { year: "numeric", month: "numeric", day: "numeric" };
const USUAL_TIME = { hour: "numeric", minute: "2-digit", second: "2-digit" };

/** @type {Record<string, Options>} */
const DATE_STYLES = {
  full: { ...USUAL_DATE, weekday: "long", month: "long" },
  long: { ...USUAL_DATE, month: "long" },
  medium: { ...USUAL_DATE, month: "short" },
  short: { ...USUAL_DATE, year: "2-digit" },
};
/** @type {Record<string, Options>} */
const TIME_STYLES = {
  full: { ...USUAL_TIME, timeZoneName: "long" },
  long: { ...USUAL_TIME, timeZoneName: "short" },
  medium: USUAL_TIME,
  short: { hour: "numeric", minute: "2-digit" },
};

class DateTimeFormat {
  /** @type {Options} */
  #options;

  static supportedLocalesOf = supportedLocalesOf;

  /**
   * @param {Intl.LocalesArgument} [locales]
   * @param {Options} [options]
   */
  constructor(locales, options = {}, user = "Intl.DateTimeFormat") {
    const given = Object.entries(options).filter(([, value]) => value !== undefined);
    const { timeZone = "UTC" } = options;
    this.#options = {
      locale: resolveLocale(user, locales),
      calendar: "gregory",
      numberingSystem: "latn",
      timeZone,
      ...(asksFor(options, [...DATE_FIELDS, ...TIME_FIELDS]) ? {} : USUAL_DATE),
      ...Object.fromEntries(given),
    };
  }

  resolvedOptions() {
    return { ...this.#options };
  }
  /** It is bound, as in `dates.map(formatter.format)`. */
  get format() {
    return (/** @type {Date | number | undefined} */ moment) =>
      joinParts(this.formatToParts(moment)).replace("\u202f", " ");
  }
  /** @param {Date | number} [moment] */
  formatToParts(moment = Date.now()) {
    const { dateStyle, timeStyle, timeZone } = this.#options;
    if (!isUniversal(timeZone)) throw unavailable(`the time zone \`${timeZone}\``);
    const date = new Date(Number(moment));
    if (Number.isNaN(date.getTime())) throw new RangeError("Invalid time value");
    const options = { ...this.#options, ...DATE_STYLES[dateStyle], ...TIME_STYLES[timeStyle] };
    const [day, time] = [dateParts(date, options), timeParts(date, options)];
    const zone = options.timeZoneName ? [part("timeZoneName", zoneName(options.timeZoneName))] : [];
    let between = options.month === "long" ? " at " : ", ";
    if (!asksFor(options, ["year", "month", "day"])) between = " ";
    return joined(between, day, joined(" ", time, zone));
  }
}

/**
 * @param {Options} options
 * @param {string[]} fields
 */
function asksFor(options, fields) {
  const hasStyle = fields.length > 3 && (options.dateStyle || options.timeStyle);
  return Boolean(hasStyle) || fields.some((field) => options[field] !== undefined);
}

/** @param {string} zone */
function isUniversal(zone) {
  return /^(etc\/)?(utc|gmt|uct|universal|zulu)$/i.test(zone);
}

/** @param {string} style */
function zoneName(style) {
  if (style === "short") return "UTC";
  return style === "long" ? "Coordinated Universal Time" : "GMT";
}

/**
 * @param {Date} date
 * @param {Options} options
 */
function dateParts(date, options) {
  const weekday = named("weekday", WEEKDAYS, date.getUTCDay(), options.weekday);
  const year = counted("year", date.getUTCFullYear(), options.year);
  const day = counted("day", date.getUTCDate(), options.day);
  if (!options.month) return joined(" ", year, day, weekday);
  if (["numeric", "2-digit"].includes(options.month)) {
    const month = counted("month", date.getUTCMonth() + 1, options.month);
    return joined(", ", weekday, joined("/", month, day, year));
  }
  const month = named("month", MONTHS, date.getUTCMonth(), options.month);
  return joined(", ", weekday, joined(day.length ? ", " : " ", joined(" ", month, day), year));
}

/**
 * @param {Date} date
 * @param {Options} options
 */
function timeParts(date, { hour, minute, second, fractionalSecondDigits, hour12, hourCycle }) {
  let cycle = hourCycle ?? "h12";
  if (hour12 !== undefined) cycle = hour12 ? "h12" : "h24";
  const hasPeriod = cycle === "h11" || cycle === "h12";
  const length = hasPeriod ? 12 : 24;
  const hours = date.getUTCHours() % length || (cycle === "h12" || cycle === "h24" ? length : 0);
  const width = (/** @type {unknown} */ style, /** @type {unknown} */ neighbour) =>
    style && (neighbour ? "2-digit" : "numeric");
  const clock = joined(
    ":",
    counted("hour", hours, hour && (hasPeriod ? hour : "2-digit")),
    counted("minute", date.getUTCMinutes(), width(minute, hour || second)),
    counted("second", date.getUTCSeconds(), width(second, minute)),
  );
  const fraction = `${date.getUTCMilliseconds()}`.padStart(3, "0").slice(0, fractionalSecondDigits);
  const exact = joined(
    ".",
    clock,
    fractionalSecondDigits ? [part("fractionalSecond", fraction)] : [],
  );
  const period = part("dayPeriod", date.getUTCHours() < 12 ? "AM" : "PM");
  return joined("\u202f", exact, hour && hasPeriod ? [period] : []);
}

/**
 * @param {string} type
 * @param {number} number
 * @param {any} style
 */
function counted(type, number, style) {
  if (!style) return [];
  return [part(type, style === "2-digit" ? `0${number}`.slice(-2) : `${number}`)];
}

/**
 * @param {string} type
 * @param {string} names
 * @param {number} index
 * @param {"long" | "short" | "narrow" | undefined} style
 */
function named(type, names, index, style) {
  if (!style) return [];
  return [part(type, names.split(" ")[index].slice(0, { long: 9, short: 3, narrow: 1 }[style]))];
}

/**
 * Puts `separator` between those of `groups` that are not empty.
 * @param {string} separator
 * @param {Part[][]} groups
 */
function joined(separator, ...groups) {
  return groups
    .flatMap((group) => (group.length ? [part("literal", separator), ...group] : []))
    .slice(1);
}

/**
 * @param {string} type
 * @param {string} value
 * @returns {Part}
 */
function part(type, value) {
  return { type, value };
}

/**
 * Does the work of `toLocaleString`, `toLocaleDateString` and `toLocaleTimeString`.
 * @param {string} method
 * @param {Date} date
 * @param {Intl.LocalesArgument} locales
 * @param {Options} [given]
 */
function formatDate(method, date, locales, given) {
  if (Number.isNaN(date.getTime())) return "Invalid Date";
  const options = { ...given };
  const [hasDate, hasTime] = [asksFor(options, DATE_FIELDS), asksFor(options, TIME_FIELDS)];
  if (method === "toLocaleDateString" && !hasDate) Object.assign(options, USUAL_DATE);
  if (method === "toLocaleTimeString" && !hasTime) Object.assign(options, USUAL_TIME);
  if (method === "toLocaleString" && !hasDate && !hasTime) {
    Object.assign(options, USUAL_DATE, USUAL_TIME);
  }
  if (!isUniversal(options.timeZone ?? "UTC")) {
    // This text is for people, so a time that names its zone serves them better than a failure.
    noteIgnored(`Date.${method}`, "time zone");
    Object.assign(options, { timeZone: "UTC", timeZoneName: "short" });
  }
  return new DateTimeFormat(locales, options, `Date.${method}`).format(date);
}

module.exports = { DateTimeFormat, formatDate };
