// `fetch`. The host decides which requests are allowed, and so sees each step of a redirect.

const { STATUS_CODES } = require("../http/constants");
const { exchange, toLatin1 } = require("../http/exchange");
const native = require("../native");
const { Arriving } = require("./arriving");
const { Headers } = require("./headers");
const { NO_BODY_STATUSES, Request, Response } = require("./messages");
const { URL } = require("./url");

const MAX_REDIRECTS = 20;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

/**
 * @typedef {object} Step One request on the way to a response.
 * @property {InstanceType<typeof URL>} url
 * @property {string} method
 * @property {InstanceType<typeof Headers>} headers
 * @property {Uint8Array} body
 */

/**
 * @param {unknown} input
 * @param {Record<string, any>} [options]
 */
async function fetch(input, options) {
  const request = new Request(input, options);
  if (request.signal.aborted) throw reasonOf(request.signal);
  if (request.url.startsWith("data:")) return fromDataUrl(request.url);
  const { method, headers } = request;
  /** @type {Step} */
  const step = { url: new URL(request.url), method, headers, body: await request.bytes() };
  if (!headers.has("accept")) headers.set("accept", "*/*");

  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const { status, received, body } = await send(step, request.signal);
    const location = REDIRECT_STATUSES.includes(status) ? received.get("location") : null;
    if (location === null || request.redirect === "manual") {
      const hasBody = step.method !== "HEAD" && !NO_BODY_STATUSES.includes(status);
      const statusText = STATUS_CODES[status];
      const response = new Response(hasBody ? body : null, { headers: received, statusText });
      const url = step.url.href.split("#")[0];
      return Object.assign(response, { status, url, type: "basic", redirected: redirects > 0 });
    }
    body.return();
    if (request.redirect === "error") throw failure(new Error("unexpected redirect"));
    // A header's characters stand for its bytes, and those of a URL are UTF-8.
    redirect(step, status, new URL(native.decodeUtf8(toLatin1(location)), step.url));
  }
  throw failure(new Error(`there were over ${MAX_REDIRECTS} redirects`));
}

/**
 * @param {Step} step
 * @param {number} status
 * @param {InstanceType<typeof URL>} url
 */
function redirect(step, status, url) {
  if (url.origin !== step.url.origin) {
    for (const name of ["authorization", "cookie"]) step.headers.delete(name);
  }
  if (status < 307 && step.method === "POST") {
    Object.assign(step, { method: "GET", body: new Uint8Array() });
    step.headers.delete("content-type");
  }
  step.url = url;
}

/**
 * Resolves when the headers have come.
 * @param {Step} step
 * @param {AbortSignal} signal
 * @returns {Promise<{ status: number, received: Step["headers"], body: InstanceType<typeof Arriving> }>}
 */
function send({ url, ...message }, signal) {
  return new Promise((resolve, reject) => {
    if (signal.aborted) throw reasonOf(signal);
    if (url.username || url.password) {
      throw failure(new Error("a URL may not hold a user or a password"));
    }
    const scheme = url.protocol.slice(0, -1);
    const request = { ...message, scheme, host: url.host, path: url.pathname + url.search };
    const body = new Arriving(stop);
    const giveUp = exchange(request, {
      onHead: (status, headers) => resolve({ status, received: new Headers(headers), body }),
      onData: (bytes) => body.push(bytes),
      onEnd() {
        stop();
        body.end({});
      },
      onError: (error) => fail(failure(error)),
    });
    const abort = () => fail(reasonOf(signal));
    signal.addEventListener("abort", abort);

    function stop() {
      giveUp();
      signal.removeEventListener("abort", abort);
    }
    /** @param {unknown} error */
    function fail(error) {
      stop();
      reject(error);
      body.end({ error });
    }
  });
}

/**
 * The signals of older polyfills have no reason.
 * @param {AbortSignal} signal
 */
function reasonOf(signal) {
  return signal.reason ?? new DOMException("This operation was aborted", "AbortError");
}

/** @param {string} url */
function fromDataUrl(url) {
  const [, type, base64, data] = url.match(/^data:([^,]*?)(;base64)?,([^#]*)/i) ?? [];
  if (data === undefined) throw failure(new Error("the `data:` URL has no comma"));
  const bytes = toLatin1(base64 ? atob(unescape(data)) : unescape(data));
  const headers = { "content-type": type || "text/plain;charset=US-ASCII" };
  return Object.assign(new Response(bytes, { headers, statusText: "OK" }), { url, type: "basic" });
}

/**
 * Node's error has only the cause. Here it is in the message too, since that is what a user sees.
 * @param {Error} cause
 */
function failure(cause) {
  return new TypeError(`fetch failed: ${cause.message}`, { cause });
}

module.exports = { fetch };
