// `CompressionStream` and `DecompressionStream`.

const { converter } = require("../compression");
const { coded } = require("../errors");
const { bytesOf } = require("./crypto-arguments");

/** @type {Map<string, [compress: string, decompress: string]>} */
const FORMATS = new Map([
  ["deflate", ["Deflate", "Inflate"]],
  ["deflate-raw", ["DeflateRaw", "InflateRaw"]],
  ["gzip", ["Gzip", "Gunzip"]],
]);

/**
 * @param {string} format
 * @param {0 | 1} direction
 */
function streamPair(format, direction) {
  const kind = FORMATS.get(format)?.[direction];
  if (!kind) {
    const message = `The argument 'format' is invalid. Received '${format}'`;
    throw coded("ERR_INVALID_ARG_VALUE", message, TypeError);
  }
  const convert = converter(kind);
  const { readable, writable } = new TransformStream({
    transform(chunk, controller) {
      const output = convert(bytesOf(chunk), "more");
      if (output.length) controller.enqueue(output);
    },
    flush(controller) {
      const output = convert(new Uint8Array(), "end");
      if (output.length) controller.enqueue(output);
    },
  });
  return { readable, writable };
}

class CompressionStream {
  /** @param {string} format */
  constructor(format) {
    Object.assign(this, streamPair(format, 0));
  }
}

class DecompressionStream {
  /** @param {string} format */
  constructor(format) {
    Object.assign(this, streamPair(format, 1));
  }
}

module.exports = { CompressionStream, DecompressionStream };
