// `Intl.Segmenter`, by Unicode's default rules. It has no dictionary, so each character of Chinese or
// Japanese counts as a word.

const native = require("../native");
const { getCanonicalLocales } = require("./locale");

class Segmenter {
  #options;

  static supportedLocalesOf = getCanonicalLocales;

  /** @param {Intl.LocalesArgument} [locales] */
  constructor(locales, { granularity = "grapheme" } = {}) {
    if (!["grapheme", "word", "sentence"].includes(granularity)) {
      throw new RangeError(`Value ${granularity} out of range for the option granularity`);
    }
    this.#options = { locale: getCanonicalLocales(locales)[0] ?? "en-US", granularity };
  }

  resolvedOptions() {
    return { ...this.#options };
  }
  /** @param {unknown} text */
  segment(text) {
    const { granularity } = this.#options;
    const input = `${text}`;
    const lengths = native.segmentLengths(input, granularity);
    return {
      *[Symbol.iterator]() {
        let index = 0;
        for (const length of lengths) {
          const segment = input.slice(index, index + length);
          const word = granularity === "word" && { isWordLike: /[\p{L}\p{N}]/u.test(segment) };
          yield { segment, index, input, ...word };
          index += length;
        }
      },
      containing(at = 0) {
        for (const found of at < 0 ? [] : this) {
          if (at < found.index + found.segment.length) return found;
        }
        return undefined;
      },
    };
  }
}

module.exports = { Segmenter };
