// Gives a file and line to failures of `import` statements, for which the engine has no stack.

const native = require("../native");

/**
 * Points `error` at the line of `importer` that names `specifier`.
 * @param {unknown} error
 * @param {string} importer
 * @param {string} specifier
 */
function blame(error, importer, specifier) {
  const source = sourceOf(importer);
  const offset = Math.max(source.indexOf(`"${specifier}"`), source.indexOf(`'${specifier}'`));
  if (error instanceof Error && offset >= 0) {
    const line = source.slice(0, offset).split("\n").length;
    error.stack = `${error}\n    at ${importer}:${line}`;
  }
  return error;
}

/**
 * Finds the import of a name that its module does not export.
 * @param {unknown} error
 * @param {[importer: string, specifier: string, id: string][]} imports
 */
function blameMissingExport(error, imports) {
  const pattern = /^Could not find export '(.*)' in module '(.*)'$/;
  const match = error instanceof SyntaxError && pattern.exec(error.message);
  if (!match) return error;
  // The engine cuts long module names short.
  const suspects = imports.filter(([, , id]) => id.startsWith(match[2]));
  const culprit = suspects.find(([file]) => sourceOf(file).includes(match[1])) ?? suspects[0];
  if (!culprit) return error;
  const [importer, specifier] = culprit;
  error.message = `The requested module '${specifier}' does not provide an export named '${match[1]}'`;
  return blame(error, importer, specifier);
}

/** @param {string} file */
function sourceOf(file) {
  try {
    return native.readSource(file);
  } catch {
    return "";
  }
}

module.exports = { blame, blameMissingExport };
