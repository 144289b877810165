// `fromWeb` and `toWeb`, which turn the web's streams into Node's and back.

const { invalidArgument } = require("../errors");
const { Duplex, finished, Readable, Writable } = require("../portable-stream");
const { ReadableStream, WritableStream } = require("./streams").classes;

/** @typedef {import("node:stream/web").ReadableStream} WebReadable */
/** @typedef {import("node:stream/web").WritableStream} WebWritable */
/** @typedef {import("node:stream").DuplexOptions} Options */
/** @typedef {import("node:stream").Duplex} NodeDuplex */

/**
 * @param {string} name
 * @param {any} value
 * @param {string} expected
 * @param {string} method What tells that kind of stream from the others.
 */
function checked(name, value, expected, method) {
  if (typeof value?.[method] !== "function") throw invalidArgument(name, expected, value);
  return value;
}

/** @param {unknown} stream */
function readerOf(stream) {
  /** @type {WebReadable} */
  const readable = checked("readableStream", stream, "a ReadableStream", "getReader");
  return readable.getReader();
}

/** @param {unknown} stream */
function writerOf(stream) {
  /** @type {WebWritable} */
  const writable = checked("writableStream", stream, "a WritableStream", "getWriter");
  return writable.getWriter();
}

/**
 * Makes a Node stream that reads from `reader` and writes to `writer`.
 * @param {new (options: any) => any} Class
 * @param {{ reader?: ReturnType<typeof readerOf>, writer?: ReturnType<typeof writerOf> }} ends
 * @param {Options} [options]
 */
function fromWeb(Class, { reader, writer }, options) {
  const fail = (/** @type {Error} */ error) => void stream.destroy(error);
  /** @type {Options} */
  const methods = {
    read() {
      reader?.read().then(({ done, value }) => stream.push(done ? null : value), fail);
    },
    write(chunk, _, done) {
      writer?.write(chunk).then(() => done(), done);
    },
    final(done) {
      writer?.close().then(() => done(), done);
    },
    destroy(error, done) {
      const written = error ? writer?.abort(error) : writer?.close();
      // An end that has closed or failed already refuses, which is no news.
      Promise.allSettled([reader?.cancel(error), written]).then(() => done(error));
    },
  };
  /** @type {NodeDuplex} */
  const stream = new Class({ ...options, ...methods });
  reader?.closed.catch(fail);
  writer?.closed.catch(fail);
  return stream;
}

/**
 * @param {import("node:stream").Readable} stream
 * @param {{ strategy?: import("node:stream/web").QueuingStrategy }} [options]
 */
function readableToWeb(stream, options) {
  checked("streamReadable", stream, "a stream.Readable", "read");
  const { readableHighWaterMark: highWaterMark, readableObjectMode: hasObjects } = stream;
  const size = (/** @type {{ length: number }} */ chunk) => (hasObjects ? 1 : chunk.length);
  let isCancelled = false;
  return new ReadableStream(
    {
      start(controller) {
        stream.pause().on("data", (chunk) => {
          if (isCancelled) return;
          const isBuffer = !hasObjects && chunk instanceof Uint8Array;
          controller.enqueue(isBuffer ? new Uint8Array(chunk) : chunk);
          if (Number(controller.desiredSize) <= 0) stream.pause();
        });
        finished(stream, { writable: false }, (error) => {
          if (error) controller.error(error);
          else if (!isCancelled) controller.close();
        });
      },
      pull: () => void stream.resume(),
      cancel(reason) {
        isCancelled = true;
        stream.destroy(reason);
      },
    },
    options?.strategy ?? { highWaterMark, size },
  );
}

/** @param {import("node:stream").Writable} stream */
function writableToWeb(stream) {
  checked("streamWritable", stream, "a stream.Writable", "write");
  /** @param {(done: (error?: Error | null) => void) => unknown} action */
  const promised = (action) =>
    new Promise((resolve, reject) =>
      action((error) => (error ? reject(error) : resolve(undefined))),
    );
  return new WritableStream({
    start(controller) {
      finished(stream, { readable: false }, (error) => error && controller.error(error));
    },
    write: (chunk) => promised((done) => stream.write(chunk, done)),
    close: () => promised((done) => finished(stream.end(), { readable: false }, done)),
    abort: (reason) => void stream.destroy(reason),
  });
}

module.exports = {
  Duplex: {
    /**
     * @param {{ readable: WebReadable, writable: WebWritable }} pair
     * @param {Options} [options]
     */
    fromWeb: ({ readable, writable }, options) =>
      fromWeb(Duplex, { reader: readerOf(readable), writer: writerOf(writable) }, options),
    /** @param {NodeDuplex} stream */
    toWeb: (stream) => ({ readable: readableToWeb(stream), writable: writableToWeb(stream) }),
  },
  Readable: {
    /**
     * @param {WebReadable} stream
     * @param {Options} [options]
     */
    fromWeb: (stream, options) => fromWeb(Readable, { reader: readerOf(stream) }, options),
    toWeb: readableToWeb,
  },
  Writable: {
    /**
     * @param {WebWritable} stream
     * @param {Options} [options]
     */
    fromWeb: (stream, options) => fromWeb(Writable, { writer: writerOf(stream) }, options),
    toWeb: writableToWeb,
  },
};
