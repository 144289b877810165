// `ReadableStream`, `WritableStream`, `TransformStream` and the classes that go with them.

/** @type {typeof import("node:stream/web")} */
const classes = /** @type {any} */ (require("web-streams-polyfill"));

/**
 * Returns a promise of the stream's end, without locking it. The package has no hook for that, so this
 * watches the field in which it keeps the state.
 * @param {any} stream
 */
function whenClosed(stream) {
  const { promise, resolve, reject } = Promise.withResolvers();
  promise.catch(() => {});
  let state = stream._state;
  const settle = () => {
    if (state === "closed") resolve(undefined);
    // The error is stored just after the state.
    if (state === "errored") queueMicrotask(() => reject(stream._storedError));
  };
  Object.defineProperty(stream, "_state", {
    get: () => state,
    set(value) {
      state = value;
      settle();
    },
  });
  settle();
  return promise;
}

/** @type {Record<string, (stream: any) => unknown>} What `node:stream` asks of the web's streams. */
const NODE_MEMBERS = {
  "nodejs.stream.disturbed": (stream) => stream._disturbed,
  "nodejs.stream.errored": (stream) => stream._state === "errored",
  "nodejs.stream.readable": (stream) => stream._state === "readable",
  "nodejs.webstream.controllerErrorFunction": (stream) => (/** @type {unknown} */ error) =>
    (stream._readableStreamController ?? stream._writableStreamController).error(error),
  "nodejs.webstream.isClosedPromise": (stream) =>
    (stream._ending ??= { promise: whenClosed(stream) }),
};

for (const { prototype } of [classes.ReadableStream, classes.WritableStream]) {
  for (const [name, read] of Object.entries(NODE_MEMBERS)) {
    Object.defineProperty(prototype, Symbol.for(name), {
      get() {
        return read(this);
      },
    });
  }
}

/** @param {Uint8Array | AsyncIterable<Uint8Array>} bytes */
function streamOf(bytes) {
  if (!(bytes instanceof Uint8Array)) return classes.ReadableStream.from(bytes);
  return new classes.ReadableStream({
    start(controller) {
      if (bytes.length) controller.enqueue(bytes);
      controller.close();
    },
  });
}

module.exports = { ...classes, classes, streamOf };
