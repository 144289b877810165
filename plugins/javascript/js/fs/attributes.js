// The synchronous `fs` functions that make links and set permissions, owners and times. They work only
// in a server's `/tmp`.

const { invalidArgument } = require("../errors");
const native = require("../native");
const { toPath } = require("./arguments");
const { attempt, systemError } = require("./errors");

/** @typedef {import("./arguments").PathLike} PathLike */
/** @typedef {Date | number | string} Time A number counts seconds. */

const PERMISSION_BITS = 0o7777;

/**
 * @param {PathLike} target
 * @param {PathLike} link
 */
function symlinkSync(target, link) {
  attempt("symlink", toPath(link), () => native.symlink(toPath(target), toPath(link)));
}

/**
 * @param {PathLike} existing
 * @param {PathLike} link
 */
function linkSync(existing, link) {
  attempt("link", toPath(link), () => native.link(toPath(existing), toPath(link)));
}

/**
 * @param {PathLike} file
 * @param {number | string} mode
 */
function chmodSync(file, mode) {
  attempt("chmod", toPath(file), () => native.setPermissions(toPath(file), toPermissions(mode)));
}

/**
 * Gives a new file or folder the mode that was asked for, where modes are kept.
 * @param {string} path
 * @param {number | string | null} [mode]
 */
function setInitialMode(path, mode) {
  if (mode === undefined || mode === null) return;
  try {
    native.setPermissions(path, toPermissions(mode) & ~require("../node/process").umask());
  } catch (error) {
    if (error !== "ENOTSUP") throw error;
  }
}

/** @param {number | string} mode */
function toPermissions(mode) {
  return (typeof mode === "string" ? parseInt(mode, 8) : mode) & PERMISSION_BITS;
}

/** @param {"chown" | "lchown"} syscall */
function chownFunction(syscall) {
  /**
   * The sandbox has one user and one group, both numbered 0. As in Node, -1 asks for no change.
   * @param {PathLike} file
   * @param {number} user
   * @param {number} group
   */
  return (file, user, group) => {
    attempt(syscall, toPath(file), () => native.kind(toPath(file), syscall === "chown"));
    if (user > 0 || group > 0) throw systemError("EPERM", syscall, toPath(file));
  };
}

/** @param {"utime" | "lutime"} syscall */
function utimesFunction(syscall) {
  /**
   * @param {PathLike} file
   * @param {Time} accessed
   * @param {Time} modified
   */
  return (file, accessed, modified) => {
    const [path, follow] = [toPath(file), syscall === "utime"];
    attempt(syscall, path, () =>
      native.setTimes(path, follow, toMilliseconds(accessed), toMilliseconds(modified)),
    );
  };
}

/** @param {Time} time */
function toMilliseconds(time) {
  const milliseconds = time instanceof Date ? time.getTime() : Number(time) * 1e3;
  if (!Number.isFinite(milliseconds)) throw invalidArgument("time", "a Date or a number", time);
  return milliseconds;
}

module.exports = {
  attributes: {
    chmodSync,
    chownSync: chownFunction("chown"),
    lchownSync: chownFunction("lchown"),
    linkSync,
    lutimesSync: utimesFunction("lutime"),
    symlinkSync,
    utimesSync: utimesFunction("utime"),
  },
  setInitialMode,
};
