// `node:readline`, for reading a stream line by line.

const { refuseMissing } = require("../errors");
const EventEmitter = require("./events");
const { StringDecoder } = require("./string_decoder");

/** @typedef {import("node:stream").Readable} Readable */

class Interface extends EventEmitter {
  closed = false;
  #input;
  #decoder = new StringDecoder("utf8");
  #unfinished = "";

  /** @param {Readable} input */
  constructor(input) {
    super();
    this.#input = input;
    input.on("data", (chunk) => {
      // A final CR waits for the next chunk, which may begin with its LF.
      const lines = (this.#unfinished + this.#decoder.write(chunk)).split(/\r\n|\n|\r(?!$)/);
      this.#unfinished = lines.pop() ?? "";
      for (const line of lines) this.#emitLine(line);
    });
    input.on("end", () => {
      const last = this.#unfinished + this.#decoder.end();
      if (last) this.#emitLine(last.replace(/\r$/, ""));
      this.close();
    });
    input.on("error", (error) => this.emit("error", error));
  }
  /** @param {string} line */
  #emitLine(line) {
    if (!this.closed) this.emit("line", line);
  }
  pause() {
    this.#input.pause();
    return this;
  }
  resume() {
    this.#input.resume();
    return this;
  }
  close() {
    if (this.closed) return;
    this.closed = true;
    this.pause().emit("close");
  }
  [Symbol.asyncIterator]() {
    const events = EventEmitter.on(this, "line", { close: ["close"] });
    return (async function* () {
      for await (const [line] of events) yield line;
    })();
  }
}

refuseMissing(Interface.prototype, "readline.Interface", [
  "getCursorPos",
  "getPrompt",
  "prompt",
  "question",
  "setPrompt",
  "write",
]);

module.exports = {
  /** @param {Readable | { input: Readable }} source */
  createInterface: (source) => new Interface("input" in source ? source.input : source),
  Interface,
};
