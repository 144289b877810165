// File descriptors. Each is only a path and a position, so that it survives in a snapshot.

const { coded } = require("../errors");
const native = require("../native");
const { toBytes, toPath } = require("./arguments");
const { attributes, setInitialMode } = require("./attributes");
const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_TRUNC, O_WRONLY } = require("./constants");
const { Stats } = require("./entries");
const { attempt, systemError } = require("./errors");
const { existsSync } = require("./reading");

/** @type {Map<number, { path: string, flags: number, position: number }>} */
const open = new Map();
let next = 3;

/** @param {string | number} flags */
function parseFlags(flags) {
  if (typeof flags === "number") return flags;
  if (!/^(rs?|wx?|a[xs]?)\+?$/.test(flags)) {
    throw coded("ERR_INVALID_ARG_VALUE", `The file flags '${flags}' are invalid`, TypeError);
  }
  if (flags[0] === "r") return flags.endsWith("+") ? O_RDWR : O_RDONLY;
  return (
    O_CREAT |
    (flags.endsWith("+") ? O_RDWR : O_WRONLY) |
    (flags[0] === "a" ? O_APPEND : O_TRUNC) |
    (flags.includes("x") ? O_EXCL : 0)
  );
}

/**
 * @param {number} fd
 * @param {string} syscall
 */
function lookUp(fd, syscall) {
  const file = open.get(fd);
  const access = (file?.flags ?? 0) & (O_WRONLY | O_RDWR);
  const isWrongWay = syscall === "read" ? access === O_WRONLY : syscall === "write" && !access;
  if (!file || isWrongWay) throw systemError("EBADF", syscall);
  return file;
}

/**
 * @param {import("./arguments").PathLike} pathLike
 * @param {string | number | null} [flagsLike]
 * @param {number | string | null} [mode]
 */
function openSync(pathLike, flagsLike, mode) {
  const path = toPath(pathLike);
  const flags = parseFlags(flagsLike ?? "r");
  attempt("open", path, () => {
    const needsMode = mode !== undefined && flags & O_CREAT && !existsSync(path);
    if (!(flags & (O_WRONLY | O_RDWR | O_CREAT))) native.kind(path, true);
    else native.create(path, !!(flags & O_CREAT), !!(flags & O_EXCL), !!(flags & O_TRUNC));
    if (needsMode) setInitialMode(path, mode);
    open.set(next, { path: native.hold(path), flags, position: 0 });
  });
  return next++;
}

/** @param {number} fd */
function closeSync(fd) {
  native.letGo(lookUp(fd, "close").path);
  open.delete(fd);
}

/**
 * @param {number} fd
 * @param {ArrayBufferView} buffer
 * @param {any[]} range Offset, length and position, one by one or in an object.
 */
function readSync(fd, buffer, ...range) {
  const file = lookUp(fd, "read");
  const [target, position] = select(buffer, range);
  const bytes = attempt("read", undefined, () =>
    native.readPart(file.path, position ?? file.position, target.length),
  );
  target.set(bytes);
  if (position === undefined) file.position += bytes.length;
  return bytes.length;
}

/**
 * Reads from the descriptor's position to the end.
 * @param {number} fd
 */
function readRest(fd) {
  const file = lookUp(fd, "read");
  const bytes = attempt("read", undefined, () =>
    native.readPart(file.path, file.position, Infinity),
  );
  file.position += bytes.length;
  return bytes;
}

/**
 * @param {number} fd
 * @param {string | ArrayBufferView} data
 * @param {any[]} rest For a string, position and encoding. For bytes, as for `readSync`.
 */
function writeSync(fd, data, ...rest) {
  const [bytes, position] =
    typeof data === "string" ? [toBytes(data, rest[1]), toPosition(rest[0])] : select(data, rest);
  if (fd === 1 || fd === 2) {
    native.print(fd, bytes);
    return bytes.length;
  }
  const file = lookUp(fd, "write");
  const offset = file.flags & O_APPEND ? undefined : (position ?? file.position);
  attempt("write", undefined, () => native.write(file.path, bytes, offset));
  if (position === undefined) file.position += bytes.length;
  return bytes.length;
}

/**
 * @param {ArrayBufferView} buffer
 * @param {any[]} range
 * @returns {[part: Uint8Array, position: number | undefined]}
 */
function select(buffer, [first, ...rest]) {
  const [offset, length, position] =
    first instanceof Object ? [first.offset, first.length, first.position] : [first, ...rest];
  const part = toBytes(buffer).subarray(offset ?? 0);
  return [part.subarray(0, length ?? part.length), toPosition(position)];
}

/** @param {number | bigint | null | undefined} position */
function toPosition(position) {
  return Number(position ?? -1) >= 0 ? Number(position) : undefined;
}

/**
 * @param {number} fd
 * @param {{ bigint?: boolean }} [options]
 */
function fstatSync(fd, options) {
  const { path } = lookUp(fd, "fstat");
  return attempt("fstat", undefined, () => new Stats(path, true, options?.bigint));
}

/** @param {number} fd */
function ftruncateSync(fd, size = 0) {
  const { path } = lookUp(fd, "write");
  attempt("ftruncate", undefined, () => native.truncate(path, size));
}

/**
 * Nothing is buffered here, and a cache need not survive a power cut.
 * @param {number} fd
 */
function fsyncSync(fd) {
  lookUp(fd, "fsync");
}

/**
 * @param {(path: string, ...args: any[]) => void} operation
 * @param {string} syscall
 * @returns {(fd: number, ...args: unknown[]) => void}
 */
function byDescriptor(operation, syscall) {
  return (fd, ...args) => operation(lookUp(fd, syscall).path, ...args);
}

/**
 * @param {typeof readSync} transfer
 * @returns {(fd: number, buffers: ArrayBufferView[], position?: number | null) => number}
 */
function forEachBuffer(transfer) {
  return (fd, buffers, position) => {
    const start = toPosition(position);
    let done = 0;
    for (const buffer of buffers) {
      done += transfer(fd, buffer, { position: start === undefined ? start : start + done });
    }
    return done;
  };
}

module.exports = {
  operations: {
    closeSync,
    fchmodSync: byDescriptor(attributes.chmodSync, "fchmod"),
    fchownSync: byDescriptor(attributes.chownSync, "fchown"),
    fdatasyncSync: fsyncSync,
    fstatSync,
    fsyncSync,
    ftruncateSync,
    futimesSync: byDescriptor(attributes.utimesSync, "futime"),
    openSync,
    readSync,
    readvSync: forEachBuffer(readSync),
    writeSync,
    writevSync: forEachBuffer(writeSync),
  },
  readRest,
};
