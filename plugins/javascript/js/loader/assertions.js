// Import assertions, the older spelling of `with { type: "json" }`, which QuickJS does not parse.

const { rawStack } = require("../error-stack");
const native = require("../native");

const ASSERTION = /(?<=["'](?:\s|\/\*.*?\*\/)*)assert(?=\s*(?:\{|\/[/*]|$))/g;

/**
 * Respells the assertion at which the parser stopped, or else throws `error` again. Going by the
 * parser leaves strings and comments that only look like one as they are.
 * @param {string} id
 * @param {string} source
 * @param {unknown} error
 */
function respell(id, source, error) {
  const place = error instanceof SyntaxError && /^ +at (.*):(\d+):(\d+)$/m.exec(rawStack(error));
  if (!place || place[1] !== id) throw error;
  const lines = source.split("\n");
  const row = Number(place[2]) - 1;
  const line = lines[row] ?? "";
  // The parser counts columns in bytes.
  const distance = (/** @type {number} */ at) =>
    Math.abs(native.utf8Length(line.slice(0, at)) + 1 - Number(place[3]));
  const [at] = [...line.matchAll(ASSERTION)]
    .map((match) => match.index)
    .sort((left, right) => distance(left) - distance(right));
  if (at === undefined) throw error;
  // Padded, so that no column moves.
  lines[row] = `${line.slice(0, at)}with  ${line.slice(at + "assert".length)}`;
  return lines.join("\n");
}

module.exports = { respell };
