// `net.Socket`. One can be made, as database clients do long before they use it, but cannot connect.

const { LIMITS, unavailable } = require("../errors");
const { Duplex } = require("../node/stream");
const { setTimeout } = require("../node/timers");

class Socket extends Duplex {
  bytesRead = 0;
  bytesWritten = 0;
  connecting = false;
  pending = true;
  /** @type {number | undefined} */
  timeout;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #idleTimer;

  constructor() {
    super({ allowHalfOpen: false });
  }

  /**
   * Fails as an event, which is where callers expect a connection to fail.
   * @param {unknown[]} _
   */
  // eslint-disable-next-line no-unused-vars
  connect(..._) {
    this.connecting = true;
    setImmediate(() => this.destroy(unavailable("connecting to a port", LIMITS.sockets)));
    return this;
  }
  /**
   * @param {number} delay
   * @param {() => void} [callback]
   */
  setTimeout(delay, callback) {
    this.timeout = delay;
    this.#idleTimer?.close();
    const isWanted = delay > 0 && !this.destroyed;
    this.#idleTimer = isWanted ? setTimeout(() => this.emit("timeout"), delay).unref() : undefined;
    if (callback) this[delay > 0 ? "once" : "off"]("timeout", callback);
    return this;
  }
  /** Starts the wait for a `timeout` event again. */
  noteActivity() {
    this.#idleTimer?.refresh();
  }
  address() {
    return {};
  }
  ref() {
    return this;
  }
  unref() {
    return this;
  }
  setKeepAlive() {
    return this;
  }
  setNoDelay() {
    return this;
  }
  destroySoon() {
    this.destroy();
  }
  _read() {}
  /**
   * @param {Buffer} _chunk
   * @param {string} _encoding
   * @param {(error?: Error) => void} done
   */
  _write(_chunk, _encoding, done) {
    done(unavailable("writing to a connection", LIMITS.sockets));
  }
  /**
   * @param {Error | null} error
   * @param {(error: Error | null) => void} done
   */
  _destroy(error, done) {
    this.connecting = false;
    this.#idleTimer?.close();
    done(error);
  }
}

class TLSSocket extends Socket {
  encrypted = true;
  /** The client `got` reaches a class of Node's this way as it loads. */
  _handle = { _parentWrap: new Socket() };
}

module.exports = { Socket, Stream: Socket, TLSSocket };
