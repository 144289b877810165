// `TextDecoderStream` and `TextEncoderStream`.

/** @type {typeof import("node:stream/web")} */
const { TextDecoderStream, TextEncoderStream } = /** @type {any} */ (
  require("@stardazed/streams-text-encoding")
);

module.exports = { TextDecoderStream, TextEncoderStream };
