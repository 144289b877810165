// `http.ClientRequest`. Its body is gathered, and sent through the host when it ends.

const { aborted, coded, LIMITS, unavailable } = require("../errors");
const { addTick } = require("../event-loop");
const { fromBytes } = require("../fs/arguments");
const { Socket } = require("../net/socket");
const { Buffer } = require("../node/buffer");
const { STATUS_CODES } = require("./constants");
const { exchange } = require("./exchange");
const { addReceivedHeader, IncomingMessage, OutgoingMessage } = require("./messages");
const { validateHeaderName } = require("./validation");

/** @type {Record<string, number>} */
const USUAL_PORTS = { "http:": 80, "https:": 443 };

class ClientRequest extends OutgoingMessage {
  aborted = false;
  reusedSocket = false;
  /** @type {InstanceType<typeof IncomingMessage> | null} */
  res = null;
  /** It carries no bytes. Clients time a request by it, and end one by destroying it. */
  socket = new Socket();
  /** @type {Uint8Array[]} */
  #chunks = [];
  /** @type {(() => void) | undefined} Set once the request has been sent. */
  #giveUp;
  #authority;
  #socketPath;

  /** @param {unknown[]} args A URL, options and a callback, each of which may be left out. */
  constructor(...args) {
    super();
    const { options, callback } = readArguments(args);
    /** @type {string} */
    this.protocol = options.protocol || options._defaultAgent?.protocol || "http:";
    if (!(this.protocol in USUAL_PORTS)) {
      const message = `Protocol "${this.protocol}" not supported. Expected "http:"`;
      throw coded("ERR_INVALID_PROTOCOL", message, TypeError);
    }
    validateHeaderName(options.method || "GET", "Method");
    /** @type {string} */
    this.method = (options.method || "GET").toUpperCase();
    /** @type {string} */
    this.path = options.path || "/";
    if (/[^\x21-\xff]/.test(this.path)) {
      const message = "Request path contains unescaped characters";
      throw coded("ERR_UNESCAPED_CHARACTERS", message, TypeError);
    }
    /** @type {string} */
    this.host = options.hostname || options.host || "localhost";
    this.agent = options.agent || options._defaultAgent;
    this.#authority = authorityOf(this.host, options.port, USUAL_PORTS[this.protocol]);
    this.#socketPath = options.socketPath;
    this.#takeHeaders(options);
    this.#watchSocket();

    if (callback) this.once("response", callback);
    const timeout = options.timeout ?? options.agent?.options?.timeout;
    if (timeout) this.setTimeout(timeout);
    if (options.signal) this.#obey(options.signal);
  }

  /** @param {AbortSignal} signal */
  #obey(signal) {
    const abort = () => this.destroy(aborted(signal.reason));
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    this.once("close", () => signal.removeEventListener("abort", abort));
  }

  /** @param {Record<string, any>} options */
  #takeHeaders({ headers, auth, setHost = true }) {
    if (Array.isArray(headers)) {
      const flat = Array.isArray(headers[0]) ? headers.flat() : headers;
      for (let at = 0; at < flat.length; at += 2) this.appendHeader(flat[at], flat[at + 1]);
    } else {
      this.setHeaders(Object.entries(headers ?? {}));
    }
    if (setHost && !this.hasHeader("host")) this.setHeader("Host", this.#authority);
    if (auth && !this.hasHeader("authorization")) {
      this.setHeader("Authorization", `Basic ${Buffer.from(auth).toString("base64")}`);
    }
  }

  #watchSocket() {
    const { socket } = this;
    Object.assign(socket, { encrypted: this.protocol === "https:", pending: false });
    socket.on("error", (error) => this.destroy(error));
    socket.on("close", () => this.res?.complete || this.destroy());
    socket.on("timeout", () => {
      this.emit("timeout");
      this.res?.emit("timeout");
    });
    addTick(() => this.destroyed || this.emit("socket", socket));
  }

  get connection() {
    return this.socket;
  }
  abort() {
    if (!this.aborted) addTick(() => this.emit("abort"));
    this.aborted = true;
    this.destroy();
  }
  /**
   * @param {number} delay
   * @param {() => void} [callback]
   */
  setTimeout(delay, callback) {
    if (callback) this.once("timeout", callback);
    this.socket.setTimeout(delay);
    return this;
  }
  setNoDelay() {}
  setSocketKeepAlive() {}
  /** Only a request that has no body can go before its end. */
  flushHeaders() {
    this.headersSent = true;
    if (["GET", "HEAD"].includes(this.method)) this.#send();
  }

  /**
   * @param {Uint8Array} chunk
   * @param {string} _
   * @param {() => void} done
   */
  _write(chunk, _, done) {
    this.headersSent = true;
    // A copy, because the caller may reuse its buffer.
    this.#chunks.push(new Uint8Array(chunk));
    this.socket.noteActivity();
    done();
  }
  /** @param {() => void} done */
  _final(done) {
    this.#send();
    done();
  }
  /**
   * @param {Error | null} error
   * @param {(error: Error | null) => void} done
   */
  _destroy(error, done) {
    this.#giveUp?.();
    this.socket.destroy();
    if (!this.res) return done(error ?? coded("ECONNRESET", "socket hang up"));
    if (!this.res.complete) this.res.destroy(coded("ECONNRESET", "aborted"));
    done(error);
  }

  #send() {
    if (this.#giveUp || this.destroyed) return;
    if (this.#socketPath) return void this.destroy(unavailable("a Unix socket", LIMITS.sockets));
    this.headersSent = true;
    const request = {
      ...this.#target(),
      method: this.method,
      headers: this.#headerLines(),
      body: Buffer.concat(this.#chunks.splice(0)),
    };
    this.#giveUp = exchange(request, {
      onHead: (status, headers) => this.#respond(status, headers),
      onData: (bytes) => {
        this.socket.noteActivity();
        this.res?.push(fromBytes(bytes));
      },
      onEnd: () => {
        if (this.res) this.res.complete = true;
        this.socket.setTimeout(0);
        this.res?.push(null);
      },
      onError: (error) => (this.res ?? this).destroy(error),
    });
  }

  /** A request that is meant for a proxy has a whole URL as its path, and goes straight there. */
  #target() {
    const [, scheme, host, path] = this.path.match(/^(https?):\/\/([^/?]+)\/?(.*)/i) ?? [];
    if (scheme) return { scheme: scheme.toLowerCase(), host, path: `/${path}` };
    return { scheme: this.protocol.slice(0, -1), host: this.#authority, path: this.path };
  }

  /** @returns {[string, string][]} */
  #headerLines() {
    return Object.entries(this.getHeaders()).flatMap(([name, value]) => {
      const values = name === "cookie" ? [[value].flat().join("; ")] : [value].flat();
      return values.map((one) => /** @type {[string, string]} */ ([name, `${one}`]));
    });
  }

  /**
   * @param {number} statusCode
   * @param {[string, string][]} headers
   */
  #respond(statusCode, headers) {
    this.socket.noteActivity();
    const response = (this.res = new IncomingMessage(this.socket));
    const statusMessage = STATUS_CODES[statusCode] ?? "";
    Object.assign(response, { req: this, statusCode, statusMessage });
    for (const [name, value] of headers) addReceivedHeader(response, name, value);
    response.once("close", () => this.destroy());
    if (!this.emit("response", response)) response.resume();
  }
}

/**
 * @param {any[]} args
 * @returns {{ options: Record<string, any>, callback?: (...args: any[]) => void }}
 */
function readArguments(args) {
  const parts = args.filter((arg) => arg && typeof arg !== "function").map(toOptions);
  const callback = args.find((arg) => typeof arg === "function");
  return { options: Object.assign({}, ...parts), callback };
}

/** @param {any} given */
function toOptions(given) {
  if (typeof given === "string") return toOptions(new URL(given));
  // What `url.parse` returns has an `href` too, but is a set of options already.
  const isUrl = given.href && given.protocol && !("auth" in given) && !("path" in given);
  return isUrl ? require("../node/url").urlToHttpOptions(given) : given;
}

/**
 * @param {string} host
 * @param {string | number | null | undefined} port
 * @param {number} usualPort
 */
function authorityOf(host, port, usualPort) {
  const name = /^[^[].*:.*:|^::/.test(host) ? `[${host}]` : host;
  return port && Number(port) !== usualPort ? `${name}:${port}` : name;
}

module.exports = { ClientRequest };
