// What `fs.ReadStream` and `fs.WriteStream` do. These are plain functions, because graceful-fs
// applies them to objects of its own.

const { Readable, Writable } = require("../node/stream");
const { fromBytes, toOptions } = require("./arguments");
const { closeSync, openSync, readSync, writeSync } = require("./descriptors").operations;

/** @typedef {import("./arguments").PathLike} PathLike */
/** @typedef {import("./arguments").Options} Options */
/** @typedef {(error?: Error | null) => void} Done */

/**
 * Gives a stream a file that it opens before use and closes afterwards.
 * @param {Function} Stream
 * @param {Function} Base
 * @param {Record<string, (this: any, ...args: any[]) => void>} methods
 */
function defineFileStream(Stream, Base, methods) {
  Object.setPrototypeOf(Stream.prototype, Base.prototype);
  Object.defineProperty(Stream.prototype, "pending", {
    get() {
      return this.fd === null;
    },
  });
  Object.assign(Stream.prototype, { _construct: construct, _destroy: destroy, close }, methods);
}

/**
 * @this {any}
 * @param {Done} done
 */
function construct(done) {
  if (this.fd !== null) return done();
  if (this.open) return openBySubclass(this, done);
  try {
    this.fd = openSync(this.path, this.flags, this.mode);
  } catch (/** @type {any} */ error) {
    return done(error);
  }
  done();
  this.emit("open", this.fd);
  this.emit("ready");
}

/**
 * Runs a subclass's `open`, which reports by emitting `open` or `error`.
 * @param {any} stream
 * @param {Done} done
 */
function openBySubclass(stream, done) {
  const { emit } = stream;
  stream.emit = (/** @type {string} */ name, /** @type {any[]} */ ...args) => {
    if (name !== "open" && name !== "error") return emit.call(stream, name, ...args);
    stream.emit = emit;
    if (name === "error") return done(args[0]);
    done();
    stream.emit("open", ...args);
    return stream.emit("ready");
  };
  stream.open();
}

/**
 * @this {any}
 * @param {Error | null} error
 * @param {Done} done
 */
function destroy(error, done) {
  if (this.autoClose && this.fd !== null) {
    closeSync(this.fd);
    this.fd = null;
  }
  done(error);
}

/**
 * @this {any}
 * @param {() => void} [callback]
 */
function close(callback) {
  if (callback && this.closed) process.nextTick(callback);
  else if (callback) this.once("close", callback);
  // What was written must reach the file first.
  if (this instanceof Writable) this.end();
  else this.destroy();
}

/**
 * @param {PathLike} path
 * @param {Record<string, any>} options
 * @param {string} defaultFlags
 */
function fileMembers(path, { fd, flags, mode = 0o666, start, autoClose = true }, defaultFlags) {
  return { path, fd: fd?.fd ?? fd ?? null, flags: flags ?? defaultFlags, mode, start, autoClose };
}

/**
 * @this {any}
 * @param {PathLike} path
 * @param {Options} [optionsLike]
 */
function ReadStream(path, optionsLike) {
  const options = toOptions(optionsLike);
  const { encoding, end = Infinity, highWaterMark = 65536, signal } = options;
  Object.assign(this, fileMembers(path, options, "r"), { end, bytesRead: 0 });
  Reflect.apply(Readable, this, [{ encoding, highWaterMark, signal }]);
}

defineFileStream(ReadStream, Readable, {
  /** @param {number} size */
  _read(size) {
    const position = (this.start ?? 0) + this.bytesRead;
    const bytes = new Uint8Array(Math.max(0, Math.min(size, this.end - position + 1)));
    const length = readSync(this.fd, bytes, this.start === undefined ? {} : { position });
    this.bytesRead += length;
    // Delivered later, as a real read would be, so that chunks are not merged.
    process.nextTick(() => this.push(length ? fromBytes(bytes.subarray(0, length)) : null));
  },
});

/**
 * @this {any}
 * @param {PathLike} path
 * @param {Options} [optionsLike]
 */
function WriteStream(path, optionsLike) {
  const options = toOptions(optionsLike);
  const { encoding, highWaterMark, signal } = options;
  Object.assign(this, fileMembers(path, options, "w"), { bytesWritten: 0 });
  Reflect.apply(Writable, this, [{ defaultEncoding: encoding, highWaterMark, signal }]);
}

defineFileStream(WriteStream, Writable, {
  /**
   * @param {Uint8Array} chunk
   * @param {string} _encoding
   * @param {Done} done
   */
  _write(chunk, _encoding, done) {
    const position = this.start === undefined ? undefined : this.start + this.bytesWritten;
    try {
      this.bytesWritten += writeSync(this.fd, chunk, { position });
    } catch (/** @type {any} */ error) {
      return done(error);
    }
    done();
  },
});

module.exports = { ReadStream, WriteStream };
