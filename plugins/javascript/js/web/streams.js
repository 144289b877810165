// `ReadableStream`, `WritableStream`, `TransformStream` and the classes that go with them.

/** @type {typeof import("node:stream/web")} */
const classes = /** @type {any} */ (require("web-streams-polyfill"));

/** @param {Uint8Array} bytes */
function streamOf(bytes) {
  return new classes.ReadableStream({
    start(controller) {
      if (bytes.length) controller.enqueue(bytes);
      controller.close();
    },
  });
}

module.exports = { ...classes, classes, streamOf };
