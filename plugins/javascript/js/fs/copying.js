// `fs.cpSync` and `fs.promises.cp`, which copy whole trees.

const { coded } = require("../errors");
const { dirname, resolve } = require("../node/path");
const { toPath } = require("./arguments");
const { symlinkSync, utimesSync } = require("./attributes").attributes;
const { lstatSync, readdirSync, readlinkSync, statSync } = require("./reading");
const { copyFileSync, mkdirSync, rmSync } = require("./writing");

/** @typedef {import("./arguments").PathLike} PathLike */
/** @typedef {import("node:fs").CopyOptions} Options */

/**
 * @param {PathLike} from
 * @param {PathLike} to
 * @param {Options} [options]
 */
function cpSync(from, to, options = {}) {
  const pairs = [[toPath(from), toPath(to)]];
  for (const [source, target] of pairs) {
    if (!options.filter || options.filter(source, target)) copy(source, target, options, pairs);
  }
}

/**
 * Differs only in that it waits for the filter.
 * @param {PathLike} from
 * @param {PathLike} to
 * @param {Options} [options]
 */
async function cp(from, to, options = {}) {
  const pairs = [[toPath(from), toPath(to)]];
  for (const [source, target] of pairs) {
    const isWanted = !options.filter || (await options.filter(source, target));
    if (isWanted) copy(source, target, options, pairs);
  }
}

/**
 * Copies one entry.
 * @param {string} source
 * @param {string} target
 * @param {Options} options
 * @param {string[][]} pairs What is left to copy. A folder's entries are added to it.
 */
function copy(source, target, options, pairs) {
  const stat = options.dereference ? statSync : lstatSync;
  const original = /** @type {import("./entries").Stats} */ (stat(source));
  const existing = stat(target, { throwIfNoEntry: false });
  if (`${resolve(target)}/`.startsWith(`${resolve(source)}/`)) {
    throw coded("ERR_FS_CP_EINVAL", `Cannot copy ${source} into itself, at ${target}`);
  }
  if (existing && existing.isDirectory() !== original.isDirectory()) {
    const code = existing.isDirectory() ? "ERR_FS_CP_NON_DIR_TO_DIR" : "ERR_FS_CP_DIR_TO_NON_DIR";
    throw coded(code, `Cannot overwrite ${target} with ${source}, as only one is a directory`);
  }
  if (original.isDirectory()) {
    if (!options.recursive) throw coded("ERR_FS_EISDIR", `Path is a directory: ${source}`);
    mkdirSync(target, { recursive: true });
    for (const name of readdirSync(source)) pairs.push([`${source}/${name}`, `${target}/${name}`]);
    return;
  }
  if (existing && options.force === false) {
    if (options.errorOnExist) throw coded("ERR_FS_CP_EEXIST", `Target already exists: ${target}`);
    return;
  }
  mkdirSync(dirname(target), { recursive: true });
  rmSync(target, { force: true });
  if (original.isSymbolicLink()) {
    const link = readlinkSync(source);
    return symlinkSync(options.verbatimSymlinks ? link : resolve(dirname(source), link), target);
  }
  copyFileSync(source, target, options.mode);
  if (options.preserveTimestamps) utimesSync(target, original.atime, original.mtime);
}

module.exports = { cp, cpSync };
