// The synchronous `fs` functions that read by path.

const native = require("../native");
const { fromBytes, isUtf8, toBytes, toOptions, toPath } = require("./arguments");
const { W_OK } = require("./constants");
const { Dir, Dirent, FOLDER, Stats } = require("./entries");
const { attempt, systemError } = require("./errors");

/** @typedef {import("./arguments").PathLike} PathLike */
/** @typedef {import("./arguments").Options} Options */

/**
 * Runs `action` on a path. An empty one names nothing, where the native side would see `.`.
 * @template T
 * @param {string} syscall
 * @param {PathLike} pathLike
 * @param {(path: string) => T} action
 */
function onPath(syscall, pathLike, action) {
  const path = toPath(pathLike);
  if (path === "") throw systemError("ENOENT", syscall, path);
  return attempt(syscall, path, () => action(path));
}

/**
 * @param {PathLike | number} file
 * @param {Options} [options]
 */
function readFileSync(file, options) {
  const { encoding } = toOptions(options);
  if (typeof file === "number") return fromBytes(require("./descriptors").readRest(file), encoding);
  if (isUtf8(encoding)) return onPath("open", file, native.readText);
  return fromBytes(onPath("open", file, native.readFile), encoding);
}

/**
 * @param {PathLike} folder
 * @param {Options} [options]
 * @returns {any[]}
 */
function readdirSync(folder, options) {
  const { encoding, recursive, withFileTypes } = toOptions(options);
  const root = toPath(folder);
  const found = [];
  const queue = [""];
  for (const prefix of queue) {
    const parent = prefix ? require("../node/path").join(root, prefix.slice(0, -1)) : root;
    const [names, kinds] = onPath("scandir", parent, native.list);
    for (let at = 0; at < names.length; at++) {
      const name = prefix + names[at];
      if (withFileTypes) found.push(new Dirent(names[at], kinds[at], parent));
      else found.push(encode(name, encoding));
      if (recursive && kinds[at] === FOLDER) queue.push(`${name}/`);
    }
  }
  return found;
}

/**
 * @param {string} name
 * @param {BufferEncoding | "buffer"} [encoding]
 */
function encode(name, encoding) {
  return encoding ? fromBytes(toBytes(name), encoding) : name;
}

/**
 * @param {PathLike} folder
 * @param {{ recursive?: boolean }} [options]
 */
function opendirSync(folder, options) {
  return new Dir(toPath(folder), readdirSync(folder, { ...options, withFileTypes: true }));
}

/** @param {"stat" | "lstat"} syscall */
function statFunction(syscall) {
  /**
   * @param {PathLike} file
   * @param {{ bigint?: boolean, throwIfNoEntry?: boolean }} [options]
   */
  return (file, options) => {
    try {
      return onPath(syscall, file, (path) => new Stats(path, syscall === "stat", options?.bigint));
    } catch (/** @type {any} */ error) {
      const isMissing = error.code === "ENOENT" || error.code === "ENOTDIR";
      if (isMissing && options?.throwIfNoEntry === false) return undefined;
      throw error;
    }
  };
}

/** @param {PathLike} file */
function existsSync(file) {
  try {
    return file !== "" && native.kind(toPath(file), true) >= 0;
  } catch {
    return false;
  }
}

/** @param {PathLike} file */
function accessSync(file, mode = 0) {
  onPath("access", file, (path) => {
    native.kind(path, true);
    if (mode & W_OK && !/^\/(cache|tmp)(\/|$)/.test(native.realPath(path))) {
      throw systemError("EROFS", "access", path);
    }
  });
}

/**
 * @param {PathLike} file
 * @param {Options} [options]
 */
function realpathSync(file, options) {
  return encode(onPath("realpath", file || ".", native.realPath), toOptions(options).encoding);
}

/**
 * @param {PathLike} file
 * @param {Options} [options]
 */
function readlinkSync(file, options) {
  return encode(onPath("readlink", file, native.readLink), toOptions(options).encoding);
}

module.exports = {
  accessSync,
  existsSync,
  lstatSync: statFunction("lstat"),
  opendirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync: Object.assign(realpathSync, { native: realpathSync }),
  statSync: statFunction("stat"),
};
