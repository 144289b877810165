// File system errors, worded as Node words them.

const native = require("../native");

/** @type {Record<string, [errno: number, description: string]>} */
const KNOWN = {
  EACCES: [-13, "permission denied"],
  EBADF: [-9, "bad file descriptor"],
  EBUSY: [-16, "resource busy or locked"],
  EDQUOT: [-122, "disk quota exceeded"],
  EEXIST: [-17, "file already exists"],
  EFBIG: [-27, "file too large"],
  EINVAL: [-22, "invalid argument"],
  EIO: [-5, "i/o error"],
  EISDIR: [-21, "illegal operation on a directory"],
  ELOOP: [-40, "too many symbolic links encountered"],
  ENAMETOOLONG: [-36, "name too long"],
  ENOENT: [-2, "no such file or directory"],
  ENOMEM: [-12, "not enough memory"],
  ENOSPC: [-28, "no space left on device"],
  ENOTDIR: [-20, "not a directory"],
  ENOTEMPTY: [-39, "directory not empty"],
  ENOTSUP: [-95, "operation not supported"],
  EPERM: [-1, "operation not permitted"],
  EROFS: [-30, "read-only file system"],
  EXDEV: [-18, "cross-device link not permitted"],
};

function whatIsWritable() {
  return native.hasTmp()
    ? "; a server can write only in /tmp"
    : "; only /cache (`os.tmpdir()`) is writable, and only in `discover`";
}

/**
 * @param {unknown} code What a native function threw. Anything but a code is returned as it is.
 * @param {string} syscall
 * @param {string} [path]
 */
function systemError(code, syscall, path) {
  if (typeof code !== "string") return code;
  const [errno, description] = KNOWN[code];
  const message = `${code}: ${description}, ${syscall}${path === undefined ? "" : ` '${path}'`}`;
  const hint = code === "EROFS" ? whatIsWritable() : "";
  return Object.assign(new Error(message + hint), { errno, code, syscall, path });
}

/**
 * @template T
 * @param {string} syscall
 * @param {string | undefined} path
 * @param {() => T} action
 */
function attempt(syscall, path, action) {
  try {
    return action();
  } catch (error) {
    throw systemError(error, syscall, path);
  }
}

module.exports = { attempt, systemError };
