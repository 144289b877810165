// `Request` and `Response`.

const { Body } = require("./body");
const { AbortController } = require("./events");
const { Headers } = require("./headers");
const { URL } = require("./url");

const NO_BODY_STATUSES = [204, 205, 304];

/** These mean something only in a browser. Clients look for them, and pass them on. */
const BROWSER_OPTIONS = {
  cache: "default",
  credentials: "same-origin",
  integrity: "",
  keepalive: false,
  mode: "cors",
  referrer: "about:client",
  referrerPolicy: "",
};

class Request extends Body {
  /**
   * @param {unknown} input A URL, or another request.
   * @param {Record<string, any> | null} [options]
   */
  constructor(input, options) {
    /** @type {Record<string, any>} */
    const base = input instanceof Request ? input : {};
    const given = options ?? {};
    const body = given.body ?? (input instanceof Request ? Body.take(input) : null);
    super(body, given.headers ?? base.headers);

    /** @type {string} */
    this.url = base.url ?? parseUrl(input);
    this.method = `${given.method ?? base.method ?? "GET"}`.toUpperCase();
    /** @type {string} */
    this.redirect = given.redirect ?? base.redirect ?? "follow";
    /** @type {AbortSignal} */
    this.signal = given.signal ?? base.signal ?? new AbortController().signal;
    this.duplex = given.duplex ?? "half";
    for (const [name, usual] of Object.entries(BROWSER_OPTIONS)) {
      Object.assign(this, { [name]: given[name] ?? base[name] ?? usual });
    }
    if (body !== null && ["GET", "HEAD"].includes(this.method)) {
      throw new TypeError(`a ${this.method} request cannot have a body`);
    }
  }

  get [Symbol.toStringTag]() {
    return "Request";
  }
  /** @returns {Request} */
  clone() {
    return new Request(this, { body: Body.copy(this) });
  }
}

class Response extends Body {
  url = "";
  type = "default";
  redirected = false;

  /**
   * @param {unknown} [body]
   * @param {{ status?: number, statusText?: string, headers?: unknown } | null} [options]
   */
  constructor(body = null, options = {}) {
    const { status = 200, statusText = "", headers } = options ?? {};
    super(body, headers);
    this.status = Number(status);
    this.statusText = `${statusText}`;
    if (!(status >= 200 && status <= 599)) throw new RangeError("a status is from 200 to 599");
    if (body !== null && NO_BODY_STATUSES.includes(this.status)) {
      throw new TypeError(`a response with the status ${status} cannot have a body`);
    }
  }

  get [Symbol.toStringTag]() {
    return "Response";
  }
  get ok() {
    return this.status >= 200 && this.status < 300;
  }
  /** @returns {Response} */
  clone() {
    const { url, type, redirected, status, statusText, headers } = this;
    const copy = new Response(Body.copy(this), { statusText, headers });
    return Object.assign(copy, { url, type, redirected, status });
  }

  static error() {
    return Object.assign(new Response(), { type: "error", status: 0 });
  }
  /**
   * @param {unknown} value
   * @param {ConstructorParameters<typeof Response>[1]} [options]
   */
  static json(value, options) {
    const headers = new Headers(options?.headers ?? {});
    if (!headers.has("content-type")) headers.set("content-type", "application/json");
    return new Response(JSON.stringify(value), { ...options, headers });
  }
  /** @param {unknown} url */
  static redirect(url, status = 302) {
    return new Response(null, { status, headers: { location: parseUrl(url) } });
  }
}

/** @param {unknown} input */
function parseUrl(input) {
  try {
    return new URL(`${input}`).href;
  } catch (cause) {
    throw new TypeError(`Failed to parse URL from ${input}`, { cause });
  }
}

module.exports = { NO_BODY_STATUSES, Request, Response };
