// Language tags. The runtime has the formats of American English only, and falls back on those as
// the standard allows.

const { noteIgnored } = require("../locale-formats");

const DEFAULT_LOCALE = "en-US";

const TAG =
  /^([a-z]{2,3}|[a-z]{5,8})(?:-([a-z]{4}))?(?:-([a-z]{2}|\d{3}))?((?:-(?:[a-z\d]{5,8}|\d[a-z\d]{3}))*)((?:-[a-z\d](?:-[a-z\d]{1,8})+)*)$/;

class Locale {
  #rest;

  /**
   * @param {unknown} tag
   * @param {{ language?: string, script?: string, region?: string }} [options]
   */
  constructor(tag, options = {}) {
    const [, language, script, region, variants, rest] = `${tag}`.toLowerCase().match(TAG) ?? [];
    if (!language) throw new RangeError("Incorrect locale information provided");
    this.language = options.language ?? language;
    this.script = options.script ?? (script && script[0].toUpperCase() + script.slice(1));
    this.region = options.region ?? region?.toUpperCase();
    this.baseName = [this.language, this.script, this.region].filter(Boolean).join("-") + variants;
    this.#rest = rest;
  }

  toString() {
    return this.baseName + this.#rest;
  }
}

/** @param {Intl.LocalesArgument} [locales] */
function getCanonicalLocales(locales = []) {
  return [...new Set([locales].flat().map((tag) => `${new Locale(tag)}`))];
}

/** @param {Intl.LocalesArgument} [locales] */
function supportedLocalesOf(locales) {
  return getCanonicalLocales(locales).filter((tag) => /^en(-US)?(-u-|$)/.test(tag));
}

/**
 * Returns the locale that will be used. If that is not the one asked for, the user is warned.
 * @param {string} user The name of what formats.
 * @param {Intl.LocalesArgument} locales
 */
function resolveLocale(user, locales) {
  const [wanted = "default"] = [locales ?? []].flat();
  if (wanted === "default") return DEFAULT_LOCALE;
  const [supported] = supportedLocalesOf(wanted);
  if (!supported) noteIgnored(user, "locale");
  return supported ?? DEFAULT_LOCALE;
}

/** @param {{ value: string }[]} parts */
function joinParts(parts) {
  return parts.map((part) => part.value).join("");
}

module.exports = { getCanonicalLocales, joinParts, Locale, resolveLocale, supportedLocalesOf };
