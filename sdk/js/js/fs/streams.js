// `fs.createReadStream` and `fs.createWriteStream`.

const { Readable, Writable } = require("../node/stream");
const { fromBytes, toOptions } = require("./arguments");
const { closeSync, openSync, readSync, writeSync } = require("./descriptors").operations;

/** @typedef {import("./arguments").PathLike} PathLike */
/** @typedef {import("./arguments").Options} Options */
/** @typedef {(error?: Error | null) => void} Done */

/**
 * Gives a stream a file that it opens before use and closes afterwards.
 * @param {PathLike} path
 * @param {Record<string, any>} options
 * @param {string} defaultFlags
 */
function lifecycle(path, { fd, flags, autoClose = true }, defaultFlags) {
  const file = { fd };
  const hooks = {
    /**
     * @this {import("node:stream").Stream}
     * @param {Done} done
     */
    construct(done) {
      file.fd ??= openSync(path, flags ?? defaultFlags);
      this.emit("open", file.fd);
      this.emit("ready");
      done();
    },
    /**
     * @param {Error | null} error
     * @param {Done} done
     */
    destroy(error, done) {
      if (autoClose && file.fd !== undefined) closeSync(file.fd);
      done(error);
    },
  };
  return { file, hooks };
}

/**
 * @template {{ destroy(): unknown }} Stream
 * @param {Stream} stream
 * @param {PathLike} path
 */
function withFileMembers(stream, path) {
  return Object.assign(stream, { path, close: () => void stream.destroy() });
}

/**
 * @param {PathLike} path
 * @param {Options} [optionsLike]
 */
function createReadStream(path, optionsLike) {
  const options = toOptions(optionsLike);
  const { encoding, start = 0, end = Infinity, highWaterMark = 65536 } = options;
  const { file, hooks } = lifecycle(path, options, "r");
  let position = start;
  const stream = new Readable({
    ...hooks,
    encoding,
    highWaterMark,
    read(size) {
      const bytes = new Uint8Array(Math.max(0, Math.min(size, end - position + 1)));
      const length = readSync(file.fd, bytes, { position });
      position += length;
      // Delivered later, as a real read would be, so that chunks are not merged.
      process.nextTick(() => this.push(length ? fromBytes(bytes.subarray(0, length)) : null));
    },
  });
  return withFileMembers(stream, path);
}

/**
 * @param {PathLike} path
 * @param {Options} [optionsLike]
 */
function createWriteStream(path, optionsLike) {
  const options = toOptions(optionsLike);
  const { file, hooks } = lifecycle(path, options, "w");
  let position = options.start;
  const stream = new Writable({
    ...hooks,
    defaultEncoding: options.encoding,
    write(chunk, _encoding, done) {
      try {
        const length = writeSync(file.fd, chunk, { position });
        if (position !== undefined) position += length;
      } catch (/** @type {any} */ error) {
        return done(error);
      }
      done();
    },
  });
  return withFileMembers(stream, path);
}

module.exports = { createReadStream, createWriteStream };
