// The synchronous `fs` functions that write by path. The host decides where that is allowed.

const { coded } = require("../errors");
const native = require("../native");
const { toBytes, toOptions, toPath } = require("./arguments");
const { attributes, setInitialMode } = require("./attributes");
const { COPYFILE_EXCL } = require("./constants");
const { closeSync, openSync, writeSync } = require("./descriptors").operations;
const { FOLDER } = require("./entries");
const { attempt } = require("./errors");
const { lstatSync, readdirSync, statSync } = require("./reading");

/** @typedef {import("./arguments").PathLike} PathLike */
/** @typedef {import("./arguments").Options} Options */

/**
 * @param {PathLike | number} file
 * @param {string | ArrayBufferView} data
 * @param {Options} [options]
 */
function writeFileSync(file, data, options) {
  const { encoding, flag = "w", mode } = toOptions(options);
  const bytes = toBytes(data, encoding);
  const fd = typeof file === "number" ? file : openSync(file, flag, mode);
  try {
    writeSync(fd, bytes);
  } finally {
    if (fd !== file) closeSync(fd);
  }
}

/** @type {typeof writeFileSync} */
function appendFileSync(file, data, options) {
  writeFileSync(file, data, { flag: "a", ...toOptions(options) });
}

/**
 * @param {PathLike} from
 * @param {PathLike} to
 */
function copyFileSync(from, to, mode = 0) {
  const bytes = attempt("copyfile", toPath(from), () => native.readFile(toPath(from)));
  writeFileSync(to, bytes, { flag: mode & COPYFILE_EXCL ? "wx" : "w" });
}

/**
 * @param {PathLike} folder
 * @param {{ recursive?: boolean, mode?: number | string } | number | string} [given] Or only a mode.
 * @returns {string | undefined} When recursive, the first folder that it created.
 */
function mkdirSync(folder, given) {
  const path = toPath(folder);
  const options = typeof given === "object" ? given : { mode: given };
  if (!options?.recursive) {
    attempt("mkdir", path, () => native.mkdir(path));
    return void setInitialMode(path, options?.mode);
  }
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing?.isDirectory()) return undefined;
  const { dirname, resolve } = require("../node/path");
  const first = existing ? undefined : mkdirSync(dirname(resolve(path)), options);
  mkdirSync(path, options.mode);
  return first ?? resolve(path);
}

/** @param {string} prefix */
function mkdtempSync(prefix) {
  for (;;) {
    const path = toPath(prefix) + Math.random().toString(36).slice(2, 8).padEnd(6, "0");
    try {
      mkdirSync(path, 0o700);
      return path;
    } catch (/** @type {any} */ error) {
      // Random numbers are seeded, so an earlier run may have left this very name.
      if (error.code !== "EEXIST") throw error;
    }
  }
}

/**
 * @param {PathLike} file
 * @param {{ force?: boolean, recursive?: boolean }} [options]
 */
function rmSync(file, options) {
  const path = toPath(file);
  if (!lstatSync(path, { throwIfNoEntry: !options?.force })) return;
  if (native.kind(path, false) !== FOLDER) return unlinkSync(path);
  if (!options?.recursive) throw coded("ERR_FS_EISDIR", `Path is a directory: ${path}`);
  for (const name of readdirSync(path)) rmSync(`${path}/${name}`, options);
  rmdirSync(path);
}

/**
 * @param {PathLike} folder
 * @param {{ recursive?: boolean }} [options]
 * @returns {void}
 */
function rmdirSync(folder, options) {
  if (options?.recursive) rmSync(folder, options);
  else attempt("rmdir", toPath(folder), () => native.rmdir(toPath(folder)));
}

/** @param {PathLike} file */
function unlinkSync(file) {
  attempt("unlink", toPath(file), () => native.unlink(toPath(file)));
}

/**
 * @param {PathLike} from
 * @param {PathLike} to
 */
function renameSync(from, to) {
  attempt("rename", toPath(from), () => native.rename(toPath(from), toPath(to)));
}

/** @param {PathLike} file */
function truncateSync(file, size = 0) {
  attempt("open", toPath(file), () => native.truncate(toPath(file), size));
}

module.exports = {
  ...attributes,
  appendFileSync,
  copyFileSync,
  cpSync: (/** @type {[PathLike, PathLike]} */ ...args) => require("./copying").cpSync(...args),
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmdirSync,
  rmSync,
  truncateSync,
  unlinkSync,
  writeFileSync,
};
