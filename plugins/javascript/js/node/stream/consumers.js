// `node:stream/consumers`: the whole of a stream, whether it is Node's or the web's.

const { fromBytes } = require("../../fs/arguments");
const { Blob } = require("../../web/blob");

/** @typedef {AsyncIterable<unknown>} Stream */

/** @param {Stream} stream */
async function blob(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return new Blob(chunks);
}

module.exports = {
  arrayBuffer: async (/** @type {Stream} */ stream) => (await blob(stream)).arrayBuffer(),
  blob,
  buffer: async (/** @type {Stream} */ stream) => fromBytes(await (await blob(stream)).bytes()),
  json: async (/** @type {Stream} */ stream) => JSON.parse(await (await blob(stream)).text()),
  text: async (/** @type {Stream} */ stream) => (await blob(stream)).text(),
};
