// `node:fs/promises`.

const { operations } = require("../../fs/descriptors");
const { ReadStream, WriteStream } = require("../../fs/lazy-streams");
const reading = require("../../fs/reading");
const writing = require("../../fs/writing");

/** @typedef {import("../../fs/arguments").Options} Options */

class FileHandle {
  /** @param {number} fd */
  constructor(fd) {
    this.fd = fd;
  }
  /**
   * @param {any} [target] A buffer, or an object that holds it with the range.
   * @param {unknown[]} range
   */
  async read(target, ...range) {
    const isBuffer = ArrayBuffer.isView(target);
    const buffer = isBuffer ? target : (target?.buffer ?? Buffer.alloc(16384));
    const bytesRead = operations.readSync(this.fd, buffer, ...(isBuffer ? range : [target]));
    return { bytesRead, buffer };
  }
  /**
   * @param {string | ArrayBufferView} buffer
   * @param {unknown[]} range
   */
  async write(buffer, ...range) {
    return { bytesWritten: operations.writeSync(this.fd, buffer, ...range), buffer };
  }
  /** @param {Options} [options] */
  async readFile(options) {
    return reading.readFileSync(this.fd, options);
  }
  /**
   * @param {string | ArrayBufferView} data
   * @param {Options} [options]
   */
  async writeFile(data, options) {
    writing.writeFileSync(this.fd, data, options);
  }
  /** @type {FileHandle["writeFile"]} */
  appendFile(data, options) {
    return this.writeFile(data, options);
  }
  /** @param {object} [options] */
  createReadStream(options) {
    return this.#stream(ReadStream, options);
  }
  /** @param {object} [options] */
  createWriteStream(options) {
    return this.#stream(WriteStream, options);
  }
  /**
   * @param {Function} Stream
   * @param {object} [options]
   */
  #stream(Stream, options) {
    const stream = Reflect.construct(Stream, ["", { ...options, fd: this.fd, autoClose: false }]);
    return stream.on("close", () => this.close());
  }
  /**
   * @param {ArrayBufferView[]} buffers
   * @param {number} [position]
   */
  async readv(buffers, position) {
    return { bytesRead: operations.readvSync(this.fd, buffers, position), buffers };
  }
  /**
   * @param {ArrayBufferView[]} buffers
   * @param {number} [position]
   */
  async writev(buffers, position) {
    return { bytesWritten: operations.writevSync(this.fd, buffers, position), buffers };
  }
  /** @param {number | string} mode */
  async chmod(mode) {
    operations.fchmodSync(this.fd, mode);
  }
  /** @param {number[]} owners A user and a group. */
  async chown(...owners) {
    operations.fchownSync(this.fd, ...owners);
  }
  /** @param {unknown[]} times When it was read, and when it was changed. */
  async utimes(...times) {
    operations.futimesSync(this.fd, ...times);
  }
  async datasync() {
    operations.fdatasyncSync(this.fd);
  }
  /** @param {object} [options] */
  readLines(options) {
    return require("../readline").createInterface({ input: this.createReadStream(options) });
  }
  /** @param {{ bigint?: boolean }} [options] */
  async stat(options) {
    return operations.fstatSync(this.fd, options);
  }
  /** @param {number} [size] */
  async truncate(size) {
    operations.ftruncateSync(this.fd, size);
  }
  async sync() {
    operations.fsyncSync(this.fd);
  }
  async close() {
    if (this.fd >= 0) operations.closeSync(this.fd);
    this.fd = -1;
  }
}

/** @type {Record<string, unknown>} */
const promises = {
  constants: require("../../fs/constants"),
  /**
   * @param {import("../../fs/arguments").PathLike} path
   * @param {string | number} [flags]
   * @param {string | number} [mode]
   */
  open: async (path, flags, mode) => new FileHandle(operations.openSync(path, flags, mode)),
};

/** @type {[string, (...args: any[]) => unknown][]} */
const byPath = Object.entries({ ...reading, ...writing });
for (const [name, operation] of byPath.filter(([name]) => name !== "existsSync")) {
  promises[name.slice(0, -"Sync".length)] = async (/** @type {unknown[]} */ ...args) =>
    operation(...args.map((arg) => (arg instanceof FileHandle ? arg.fd : arg)));
}
promises.cp = (/** @type {[string, string]} */ ...args) => require("../../fs/copying").cp(...args);

module.exports = promises;
