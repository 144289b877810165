// The messages of `node:http`: one that is read, and one that is written.

const { coded, unavailable } = require("../errors");
const { Readable, Writable } = require("../node/stream");
const { validateHeaderName, validateHeaderValue } = require("./validation");

/** @typedef {string | number | string[]} Value */
/** @typedef {InstanceType<typeof import("../net/socket").Socket>} Socket */

/** Node keeps only the first of each of these. */
const SINGLE =
  /^(age|authorization|content-(length|type)|etag|expires|last-modified|location|retry-after|server)$/;

class IncomingMessage extends Readable {
  aborted = false;
  complete = false;
  /** @type {Record<string, any>} */
  headers = {};
  /** @type {Record<string, string[]>} */
  headersDistinct = Object.create(null);
  httpVersion = "1.1";
  httpVersionMajor = 1;
  httpVersionMinor = 1;
  method = null;
  /** @type {string[]} */
  rawHeaders = [];
  /** @type {string[]} */
  rawTrailers = [];
  /** @type {number | null} */
  statusCode = null;
  /** @type {string | null} */
  statusMessage = null;
  trailers = {};
  url = "";

  /** @param {Socket} socket */
  constructor(socket) {
    super();
    this.socket = this.connection = socket;
  }

  /**
   * @param {number} delay
   * @param {() => void} [callback]
   */
  setTimeout(delay, callback) {
    if (callback) this.on("timeout", callback);
    this.socket.setTimeout(delay);
    return this;
  }
  _read() {}
  /**
   * @param {Error | null} error
   * @param {(error: Error | null) => void} done
   */
  _destroy(error, done) {
    if (!this.complete) {
      this.aborted = true;
      this.emit("aborted");
      this.socket?.destroy();
    }
    // As in Node, a response that is cut short does not end a program that ignores it.
    done(this.listenerCount("error") ? error : null);
  }
}

/**
 * @param {IncomingMessage} message
 * @param {string} name In lower case.
 * @param {string} value
 */
function addReceivedHeader({ headers, headersDistinct, rawHeaders }, name, value) {
  rawHeaders.push(name, value);
  const all = (headersDistinct[name] ??= []);
  all.push(value);
  if (name === "set-cookie") headers[name] = [...all];
  else headers[name] = SINGLE.test(name) ? all[0] : all.join(", ");
}

class OutgoingMessage extends Writable {
  /** @type {Map<string, [name: string, value: Value]>} By the name in lower case. */
  #headers = new Map();
  headersSent = false;

  constructor() {
    super({ autoDestroy: false });
  }

  get finished() {
    return this.writableEnded;
  }
  /**
   * @param {string} name
   * @param {Value} value
   */
  setHeader(name, value) {
    this.#checkUnsent("set");
    validateHeaderName(name);
    validateHeaderValue(name, value);
    this.#headers.set(name.toLowerCase(), [name, value]);
    return this;
  }
  /** @param {Iterable<[string, Value]>} headers */
  setHeaders(headers) {
    for (const [name, value] of headers) this.setHeader(name, value);
    return this;
  }
  /**
   * @param {string} name
   * @param {Value} value
   */
  appendHeader(name, value) {
    const earlier = this.getHeader(name);
    const all = earlier === undefined ? value : [earlier, value].flat().map(String);
    return this.setHeader(name, all);
  }
  /** @param {string} name */
  removeHeader(name) {
    this.#checkUnsent("remove");
    this.#headers.delete(name.toLowerCase());
  }
  /** @param {string} name */
  getHeader(name) {
    return this.#headers.get(name.toLowerCase())?.[1];
  }
  /** @param {string} name */
  hasHeader(name) {
    return this.#headers.has(name.toLowerCase());
  }
  getHeaderNames() {
    return [...this.#headers.keys()];
  }
  getRawHeaderNames() {
    return Array.from(this.#headers.values(), ([name]) => name);
  }
  /** @returns {Record<string, Value>} */
  getHeaders() {
    const headers = Object.create(null);
    for (const [key, [, value]] of this.#headers) headers[key] = value;
    return headers;
  }
  /** @param {string} action */
  #checkUnsent(action) {
    if (!this.headersSent) return;
    const message = `Cannot ${action} headers after they are sent to the client`;
    throw coded("ERR_HTTP_HEADERS_SENT", message);
  }
}

/** Web frameworks extend this as they load. No server listens, so none is ever made. */
class ServerResponse extends OutgoingMessage {
  constructor() {
    super();
    throw unavailable("`http.ServerResponse`");
  }
}

module.exports = { addReceivedHeader, IncomingMessage, OutgoingMessage, ServerResponse };
