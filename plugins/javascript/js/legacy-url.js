// `url.parse` and its kin, from a port of Node's own code. The port's `parse` prints a warning that
// Node 20 does not, so these go around it.

/** @type {any} */
const portable = require("unenv/node/url");

const { Url } = portable;

/**
 * @param {any} url
 * @param {boolean} [parsesQuery]
 * @param {boolean} [slashesDenoteHost]
 */
function parse(url, parsesQuery, slashesDenoteHost) {
  if (url instanceof Url) return url;
  const parsed = new Url();
  parsed.parse(url, parsesQuery, slashesDenoteHost);
  return parsed;
}

/**
 * @param {any} from
 * @param {any} to
 */
function resolveObject(from, to) {
  return parse(from, false, true).resolveObject(parse(to, false, true));
}

/** @param {string} domain */
function domainToASCII(domain) {
  return URL.canParse(`ws://${domain}`) ? new URL(`ws://${domain}`).hostname : "";
}

module.exports = {
  domainToASCII,
  domainToUnicode: (/** @type {string} */ domain) =>
    portable.domainToUnicode(domainToASCII(domain)),
  /**
   * @param {any} url
   * @param {object} [options]
   */
  format: (url, options) => portable.format(typeof url === "string" ? parse(url) : url, options),
  parse,
  resolve: (/** @type {unknown} */ from, /** @type {unknown} */ to) =>
    resolveObject(from, to).format(),
  resolveObject,
  Url,
};
