// `node:path`. The sandbox has POSIX paths.

const portable = require("path-browserify");
const { lateFunctions } = require("../lazy-members");

/** Finds an empty, `.` or `..` name, or a final slash: whatever normalising might change. */
const UNTIDY = /\/\/|(?:^|\/)\.{0,2}$|(?:^|\/)\.\.?\//;

// The portable functions go character by character, which is slow in an interpreter. A tree walk
// calls these for every file, nearly always with paths that are already normal.
const path = {
  ...portable,
  /** @param {string[]} parts */
  join(...parts) {
    const joined = parts.every((part) => part && typeof part === "string") ? parts.join("/") : "";
    return UNTIDY.test(joined) ? portable.join(...parts) : joined;
  },
  /** @param {string[]} parts */
  resolve(...parts) {
    return parts.length === 1 && isTidyAbsolute(parts[0]) ? parts[0] : portable.resolve(...parts);
  },
  /**
   * @param {string} from
   * @param {string} to
   */
  relative(from, to) {
    const isBelow = isTidyAbsolute(from) && isTidyAbsolute(to) && to.startsWith(`${from}/`);
    return isBelow ? to.slice(from.length + 1) : portable.relative(from, to);
  },
  toNamespacedPath: (/** @type {string} */ path) => path,
};

/** @param {unknown} path */
function isTidyAbsolute(path) {
  return typeof path === "string" && path.startsWith("/") && !UNTIDY.test(path);
}

const functions = Object.entries(path).filter(([, member]) => typeof member === "function");
const names = functions.map(([name]) => name);
const win32 = {
  ...lateFunctions(names, () => require("../windows-path")),
  sep: "\\",
  delimiter: ";",
};
Object.assign(win32, { posix: path, win32 });

module.exports = Object.assign(path, { posix: path, win32 });
