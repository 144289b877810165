// A socket that plays the server's part of HTTP/1.1: it reads each request that undici writes, sends
// it through the host, and writes the response out again. It also plays a proxy's part, so that
// requests go straight to the host, which applies the user's own proxy.

const { LIMITS, unavailable } = require("../errors");
const { STATUS_CODES } = require("../http/constants");
const { exchange } = require("../http/exchange");
const { Buffer } = require("../node/buffer");
const { Socket } = require("./socket");

class HttpSocket extends Socket {
  #scheme;
  #host;
  /** What has been written, and is not yet a whole request. */
  #written = Buffer.alloc(0);
  /** @type {(() => void) | undefined} Set while a request is under way. */
  #giveUp;

  /**
   * @param {"http" | "https"} scheme
   * @param {{ host: string, port: number | string, socket?: InstanceType<typeof Socket> }} options
   */
  constructor(scheme, { host, port, socket: tunnel }) {
    super();
    this.#scheme = scheme;
    this.#host = `${host.includes(":") ? `[${host}]` : host}:${port}`;
    this.connecting = true;
    this.once("close", () => tunnel?.destroy());
    setImmediate(() => {
      if (this.destroyed) return;
      this.connecting = this.pending = false;
      this.emit("connect");
      if (scheme === "https") this.emit("secureConnect");
    });
  }

  /**
   * @param {Buffer} chunk
   * @param {string} _
   * @param {(error?: Error) => void} done
   */
  _write(chunk, _, done) {
    this.#written = Buffer.concat([this.#written, chunk]);
    this.#sendNext();
    done();
  }
  /**
   * @param {Error | null} error
   * @param {(error: Error | null) => void} done
   */
  _destroy(error, done) {
    this.#giveUp?.();
    super._destroy(error, done);
  }

  #sendNext() {
    const request = this.#giveUp ? undefined : parseRequest(this.#written);
    if (!request) return;
    const { method, target, headers, body, length } = request;
    this.#written = this.#written.subarray(length);
    if (method === "CONNECT") {
      this.#scheme = "http";
      this.#host = target;
      return void setImmediate(() => this.push("HTTP/1.1 200 OK\r\n\r\n"));
    }
    if (headers.some(([name]) => name === "upgrade")) {
      return void this.destroy(
        unavailable("upgrading a connection, as WebSocket does,", LIMITS.sockets),
      );
    }
    const [, scheme = this.#scheme, host = this.#host, path = target] =
      target.match(/^(https?):\/\/([^/]+)(.*)/) ?? [];
    let isChunked = false;
    this.#giveUp = exchange(
      { method, scheme, host, path, headers, body },
      {
        onHead: (status, received) => {
          const hasBody = method !== "HEAD" && status !== 204 && status !== 304;
          isChunked = hasBody && !received.some(([name]) => name === "content-length");
          if (isChunked) received.push(["transfer-encoding", "chunked"]);
          this.push(formatHead(status, received), "latin1");
        },
        onData: (bytes) => this.push(isChunked ? formatChunk(bytes) : bytes),
        onEnd: () => {
          this.#giveUp = undefined;
          if (isChunked) this.push(formatChunk(new Uint8Array()));
          this.#sendNext();
        },
        onError: (error) => this.destroy(error),
      },
    );
  }
}

/**
 * Returns the first request in `bytes` and its length there, if it is whole.
 * @param {Buffer} bytes
 */
function parseRequest(bytes) {
  const headEnd = bytes.indexOf("\r\n\r\n");
  if (headEnd < 0) return undefined;
  const [first, ...lines] = bytes.toString("latin1", 0, headEnd).split("\r\n");
  const [method, target] = first.split(" ");
  /** @type {[string, string][]} */
  const headers = lines.map((line) => {
    const colon = line.indexOf(":");
    return [line.slice(0, colon).toLowerCase(), line.slice(colon + 1).trim()];
  });
  const named = new Map(headers);
  const start = headEnd + 4;
  const framed = named.has("transfer-encoding")
    ? parseChunks(bytes, start)
    : sliceBody(bytes, start, Number(named.get("content-length") ?? 0));
  return framed && { method, target, headers, ...framed };
}

/**
 * @param {Buffer} bytes
 * @param {number} start
 * @param {number} size
 */
function sliceBody(bytes, start, size) {
  const length = start + size;
  return length <= bytes.length ? { body: bytes.subarray(start, length), length } : undefined;
}

/**
 * @param {Buffer} bytes
 * @param {number} at
 */
function parseChunks(bytes, at) {
  const chunks = [];
  for (;;) {
    const lineEnd = bytes.indexOf("\r\n", at);
    if (lineEnd < 0) return undefined;
    const size = parseInt(bytes.toString("latin1", at, lineEnd), 16);
    at = lineEnd + 2 + size + 2;
    if (!(at <= bytes.length)) return undefined;
    if (size === 0) return { body: Buffer.concat(chunks), length: at };
    chunks.push(bytes.subarray(lineEnd + 2, at - 2));
  }
}

/**
 * @param {number} status
 * @param {[string, string][]} headers
 */
function formatHead(status, headers) {
  const lines = headers.map(([name, value]) => `${name}: ${value}\r\n`);
  return `HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ""}\r\n${lines.join("")}\r\n`;
}

/** @param {Uint8Array} bytes */
function formatChunk(bytes) {
  const size = Buffer.from(`${bytes.length.toString(16)}\r\n`);
  return Buffer.concat([size, bytes, Buffer.from("\r\n")]);
}

module.exports = { HttpSocket };
