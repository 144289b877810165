// The parts of `node:util` that few programs call.

const { coded } = require("../errors");

/** @type {Pick<typeof import("node:util"), "parseArgs">} */
const { parseArgs } = require("@pkgjs/parseargs");

/** A name, and a value that is quoted or runs to a comment. */
const SETTING =
  /^[ \t]*(?:export +)?([\w.-]+)[ \t]*=[ \t]*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([^#\n]*))/gm;

/** @param {string} text */
function parseEnv(text) {
  /** @type {Record<string, string>} */
  const values = {};
  for (const [, name, double, single, back, bare] of text.replaceAll("\r", "").matchAll(SETTING)) {
    values[name] = double?.replaceAll("\\n", "\n") ?? single ?? back ?? bare.trim();
  }
  return values;
}

/**
 * @param {string | string[]} styles
 * @param {string} text
 * @param {{ validateStream?: boolean }} [options] No stream here is a terminal.
 */
function styleText(styles, text, { validateStream = true } = {}) {
  const { colors } = require("../inspect").inspect;
  return [styles].flat().reduceRight((inner, style) => {
    if (style === "none") return inner;
    const codes = Reflect.get(colors, style);
    if (!codes) {
      const message = `The argument 'format' is invalid. Received '${style}'`;
      throw coded("ERR_INVALID_ARG_VALUE", message, TypeError);
    }
    return validateStream ? inner : `\x1b[${codes[0]}m${inner}\x1b[${codes[1]}m`;
  }, text);
}

/** @param {number} number A negative one, as in an error's `errno`. */
function getSystemErrorName(number) {
  const names = Object.entries(require("../node/os").constants.errno);
  return names.find(([, value]) => value === -number)?.[0] ?? `Unknown system error ${number}`;
}

/** @param {AbortSignal} signal */
async function aborted(signal) {
  if (!signal.aborted) await new Promise((resolve) => signal.addEventListener("abort", resolve));
}

module.exports = {
  aborted,
  getSystemErrorName,
  parseArgs,
  parseEnv,
  styleText,
  transferableAbortController: () => new AbortController(),
  transferableAbortSignal: (/** @type {AbortSignal} */ signal) => signal,
};
