// What `stat`, `readdir` and `opendir` return.

const native = require("../native");
const { S_IFDIR, S_IFLNK, S_IFREG } = require("./constants");

const FILE = 1;
const FOLDER = 2;
const LINK = 3;

const TYPE_BITS = [0, S_IFREG, S_IFDIR, S_IFLNK];

/** WASI has no permissions, so outside `/tmp` each kind gets the usual ones. */
const USUAL_PERMISSIONS = [0, 0o644, 0o755, 0o777];

class Entry {
  #kind;

  /** @param {native.Kind} kind */
  constructor(kind) {
    this.#kind = kind;
  }
  isFile() {
    return this.#kind === FILE;
  }
  isDirectory() {
    return this.#kind === FOLDER;
  }
  isSymbolicLink() {
    return this.#kind === LINK;
  }
  isBlockDevice() {
    return false;
  }
  isCharacterDevice() {
    return false;
  }
  isFIFO() {
    return false;
  }
  isSocket() {
    return false;
  }
}

class Dirent extends Entry {
  /**
   * @param {string} name
   * @param {native.Kind} kind
   * @param {string} parentPath
   */
  constructor(name, kind, parentPath) {
    super(kind);
    this.name = name;
    this.parentPath = this.path = parentPath;
  }
}

class Stats extends Entry {
  /**
   * @param {string} path
   * @param {boolean} follow
   * @param {boolean} [bigint]
   */
  constructor(path, follow, bigint) {
    const [kind, size, mtimeMs, ctimeMs, atimeMs, permissions] = native.stat(path, follow);
    super(kind);
    const number = bigint ? (/** @type {number} */ value) => BigInt(Math.floor(value)) : Number;
    this.dev = this.uid = this.gid = this.rdev = number(0);
    this.mode = number(TYPE_BITS[kind] | (permissions ?? USUAL_PERMISSIONS[kind]));
    this.nlink = number(1);
    this.size = number(size);
    this.blksize = number(4096);
    this.blocks = number(Math.ceil(size / 512));
    this.atimeMs = number(atimeMs);
    this.mtimeMs = number(mtimeMs);
    this.birthtimeMs = this.ctimeMs = number(ctimeMs);
    if (bigint) {
      const mtimeNs = number(mtimeMs * 1e6);
      const ctimeNs = number(ctimeMs * 1e6);
      Object.assign(this, {
        atimeNs: number(atimeMs * 1e6),
        mtimeNs,
        ctimeNs,
        birthtimeNs: ctimeNs,
      });
    }
    // Own properties, so that a spread copies them.
    this.atime = new Date(Math.round(Number(this.atimeMs)));
    this.mtime = new Date(Math.round(Number(this.mtimeMs)));
    this.ctime = new Date(Math.round(Number(this.ctimeMs)));
    this.birthtime = new Date(this.ctime);
    /** @type {number | bigint | undefined} */
    let inode;
    Object.defineProperty(this, "ino", {
      configurable: true,
      enumerable: true,
      // This costs another call to the host, and few callers want it.
      get: () => (inode ??= number(inodeOf(path, follow))),
      set(value) {
        inode = value;
      },
    });
  }
}

/**
 * Gives 0 for a file that has gone since its `stat`, so that copying the result cannot throw.
 * @param {string} path
 * @param {boolean} follow
 */
function inodeOf(path, follow) {
  try {
    return native.inode(path, follow);
  } catch {
    return 0;
  }
}

class Dir {
  #entries;

  /**
   * @param {string} path
   * @param {Dirent[]} entries
   */
  constructor(path, entries) {
    this.path = path;
    this.#entries = entries.values();
  }
  readSync() {
    return this.#entries.next().value ?? null;
  }
  closeSync() {
    this.#entries = [].values();
  }
  /** @param {(error: null, entry: Dirent | null) => void} [callback] */
  async read(callback) {
    const entry = this.readSync();
    if (callback) setImmediate(callback, null, entry);
    return entry;
  }
  /** @param {(error: null) => void} [callback] */
  async close(callback) {
    this.closeSync();
    if (callback) setImmediate(callback, null);
  }
  async *[Symbol.asyncIterator]() {
    yield* this.#entries;
  }
}

module.exports = { Dir, Dirent, FOLDER, Stats };
