// `fetch`. The host decides which requests are allowed, and so sees each step of a redirect.
// It also sets `Accept-Encoding`, and decompresses the response.

const { addRequest } = require("../event-loop");
const native = require("../native");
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
  const { method, headers } = request;
  /** @type {Step} */
  const step = { url: new URL(request.url), method, headers, body: await request.bytes() };
  if (!headers.has("accept")) headers.set("accept", "*/*");
  // The host counts for itself.
  headers.delete("content-length");

  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const [status, fields, body] = await exchange(step, request.signal);
    const received = new Headers(fields.map(([name, value]) => [name, fromLatin1(value)]));
    const location = REDIRECT_STATUSES.includes(status) ? received.get("location") : null;
    if (location === null || request.redirect === "manual") {
      const hasBody = step.method !== "HEAD" && !NO_BODY_STATUSES.includes(status);
      const response = new Response(hasBody ? body : null, { headers: received });
      const url = step.url.href.split("#")[0];
      return Object.assign(response, { status, url, type: "basic", redirected: redirects > 0 });
    }
    if (request.redirect === "error") throw failure("unexpected redirect");
    // A header's characters stand for its bytes, and those of a URL are UTF-8.
    redirect(step, status, new URL(native.decodeUtf8(toLatin1(location)), step.url));
  }
  throw failure(`there were over ${MAX_REDIRECTS} redirects`);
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
 * @param {Step} step
 * @param {AbortSignal} signal
 * @returns {Promise<ReturnType<typeof native.takeResponse>>}
 */
function exchange({ url, method, headers, body }, signal) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    if (url.username || url.password) throw failure("a URL may not hold a user or a password");
    /** @type {[string, string, string]} */
    const parts = [url.protocol.slice(0, -1), url.host, url.pathname + url.search];
    /** @type {[string, Uint8Array][]} */
    const fields = Array.from(headers, ([name, value]) => [name, toLatin1(value)]);
    let id = 0;
    try {
      id = native.startRequest(method, parts, fields, body);
    } catch (message) {
      throw failure(message);
    }
    const giveUp = addRequest(id, () => {
      signal.removeEventListener("abort", abort);
      try {
        resolve(native.takeResponse(id));
      } catch (message) {
        reject(failure(message));
      }
    });
    function abort() {
      giveUp();
      reject(signal.reason);
    }
    signal.addEventListener("abort", abort);
  });
}

/**
 * Node's error has only the cause. Here it is in the message too, since that is what a user sees.
 * @param {unknown} message
 */
function failure(message) {
  return new TypeError(`fetch failed: ${message}`, { cause: new Error(`${message}`) });
}

/** @param {string} text */
function toLatin1(text) {
  return Uint8Array.from(text, (char) => char.charCodeAt(0));
}

/** @param {Uint8Array} bytes */
function fromLatin1(bytes) {
  return Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
}

module.exports = { fetch };
