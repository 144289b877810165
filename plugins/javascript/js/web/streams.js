// `ReadableStream`, `WritableStream`, `TransformStream` and the classes that go with them.

/** @type {typeof import("node:stream/web")} */
const classes = /** @type {any} */ (require("web-streams-polyfill"));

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
