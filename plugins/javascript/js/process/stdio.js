// `process.stdin`, `process.stdout` and `process.stderr`. The stream library is large, so it is loaded
// only when one of them is used for more than `write`.

const { addTick } = require("../event-loop");
const { streamLazily } = require("../lazy-base");
const native = require("../native");

/** An input that has already ended. A server's gets a `_read` of its own. */
class Input {
  fd = 0;
  isTTY = false;

  /** @this {import("node:stream").Readable} */
  _read() {
    this.push(null);
  }
  ref() {
    return this;
  }
  unref() {
    return this;
  }
}
streamLazily(Input, "Readable");

/** Like Node's pipes, it writes at once, and so is never full. */
class Output {
  isTTY = false;

  /** @param {1 | 2} fd */
  constructor(fd) {
    this.fd = fd;
  }
  /**
   * @param {string | Uint8Array} data
   * @param {any[]} rest An encoding, a callback, or both.
   */
  write(data, ...rest) {
    const encoding = typeof rest[0] === "function" ? undefined : rest[0];
    const isPlain = typeof data === "string" && !encoding;
    native.print(this.fd, isPlain ? data : require("../fs/arguments").toBytes(data, encoding));
    const callback = rest.at(-1);
    if (typeof callback === "function") addTick(() => callback(null));
    return true;
  }
  /**
   * @param {Uint8Array} chunk
   * @param {string} _encoding
   * @param {() => void} done
   */
  _write(chunk, _encoding, done) {
    native.print(this.fd, chunk);
    done();
  }
}
streamLazily(Output, "Writable");

module.exports = { stderr: new Output(2), stdin: new Input(), stdout: new Output(1) };
