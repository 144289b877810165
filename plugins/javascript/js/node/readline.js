// `node:readline`, for streams that are not terminals.

const { coded } = require("../errors");
const EventEmitter = require("./events");
const { StringDecoder } = require("./string_decoder");

/** @typedef {import("node:stream").Writable} Writable */
/** @typedef {import("node:readline").ReadLineOptions} Options */

class Interface extends EventEmitter {
  closed = false;
  line = "";
  terminal = false;
  #decoder = new StringDecoder("utf8");
  #unfinished = "";
  #prompt;
  /** @type {((answer: string) => void) | undefined} */
  #onAnswer;
  #onData = (/** @type {string | Buffer} */ chunk) => this.write(chunk);

  /**
   * @param {Options["input"] | Options} source
   * @param {Options["output"]} [output]
   */
  constructor(source, output) {
    super();
    /** @type {Options} */
    const options = "input" in source ? source : { input: source, output };
    const { input, prompt = "> ", signal } = options;
    this.input = input;
    this.output = options.output;
    this.#prompt = prompt;
    input.on("data", this.#onData);
    input.on("end", () => {
      const last = this.#unfinished + this.#decoder.end();
      if (last) this.#emitLine(last.replace(/\r$/, ""));
      this.close();
    });
    input.on("error", (error) => this.closed || this.emit("error", error));
    input.resume();
    signal?.addEventListener("abort", () => this.close());
  }

  /**
   * Takes text as though it came from the input.
   * @param {string | Buffer} chunk
   */
  write(chunk) {
    // A final CR waits for the next chunk, which may begin with its LF.
    const lines = (this.#unfinished + this.#decoder.write(chunk)).split(/\r\n|\n|\r(?!$)/);
    this.#unfinished = lines.pop() ?? "";
    for (const line of lines) this.#emitLine(line);
  }
  /** @param {string} line */
  #emitLine(line) {
    const onAnswer = this.#onAnswer;
    this.#onAnswer = undefined;
    if (onAnswer) onAnswer(line);
    else if (!this.closed) this.emit("line", line);
  }
  /**
   * @param {string} query
   * @param {any[]} rest Options, which may be left out, and a callback.
   */
  question(query, ...rest) {
    if (this.closed) throw coded("ERR_USE_AFTER_CLOSE", "readline was closed");
    this.#onAnswer = rest.at(-1);
    this.resume().output?.write(query);
  }
  prompt() {
    this.resume().output?.write(this.#prompt);
  }
  getPrompt() {
    return this.#prompt;
  }
  /** @param {string} prompt */
  setPrompt(prompt) {
    this.#prompt = prompt;
  }
  getCursorPos() {
    return { cols: this.#prompt.length, rows: 0 };
  }
  pause() {
    this.input.pause();
    return this;
  }
  resume() {
    this.input.resume();
    return this;
  }
  close() {
    if (this.closed) return;
    this.closed = true;
    this.input.removeListener("data", this.#onData);
    this.pause().emit("close");
  }
  [Symbol.asyncIterator]() {
    const events = EventEmitter.on(this, "line", { close: ["close"] });
    return (async function* () {
      for await (const [line] of events) yield line;
    })();
  }
}

class PromisingInterface extends Interface {
  /** @param {string} query */
  question(query) {
    return new Promise((resolve) => super.question(query, resolve));
  }
}

/**
 * Makes a function that writes a terminal's control codes to a stream.
 * @param {(...args: number[]) => string} codesFor
 */
function controlling(codesFor) {
  return (/** @type {Writable | undefined} */ stream, /** @type {any[]} */ ...args) => {
    const callback = typeof args.at(-1) === "function" ? args.pop() : undefined;
    return stream?.write(codesFor(...args), callback) ?? true;
  };
}

/**
 * @param {number} distance
 * @param {string} back
 * @param {string} forward
 */
function move(distance, back, forward) {
  return distance ? `\x1b[${Math.abs(distance)}${distance < 0 ? back : forward}` : "";
}

/** @param {typeof Interface} Class */
function exportsFor(Class) {
  const createInterface = (/** @type {ConstructorParameters<typeof Interface>} */ ...args) =>
    new Class(...args);
  return { createInterface, Interface: Class };
}

module.exports = {
  ...exportsFor(Interface),
  clearLine: controlling((side) => `\x1b[${side < 0 ? 1 : side > 0 ? 0 : 2}K`),
  clearScreenDown: controlling(() => "\x1b[0J"),
  cursorTo: controlling((x, y) => (y === undefined ? `\x1b[${x + 1}G` : `\x1b[${y + 1};${x + 1}H`)),
  /** Only a terminal has keys. */
  emitKeypressEvents() {},
  moveCursor: controlling((dx, dy) => move(dx, "D", "C") + move(dy, "A", "B")),
  promises: exportsFor(PromisingInterface),
};
