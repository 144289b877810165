// The server of `net`, `tls`, `http` and `https`. One can be made, but cannot listen.

const { coded, LIMITS, unavailable } = require("../errors");
const EventEmitter = require("../node/events");

class Server extends EventEmitter {
  listening = false;

  /** Fails as an event, so that a program that can do without its port carries on. */
  listen() {
    setImmediate(() => this.emit("error", unavailable("listening on a port", LIMITS.sockets)));
    return this;
  }
  /** @param {(error: Error) => void} [callback] */
  close(callback) {
    setImmediate(() => {
      this.emit("close");
      callback?.(coded("ERR_SERVER_NOT_RUNNING", "Server is not running."));
    });
    return this;
  }
  address() {
    return null;
  }
  closeAllConnections() {}
  closeIdleConnections() {}
  ref() {
    return this;
  }
  unref() {
    return this;
  }
  setTimeout() {
    return this;
  }
}

module.exports = { Server };
