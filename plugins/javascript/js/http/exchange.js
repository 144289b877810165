// One request through the host, which `fetch`, `node:http` and undici all build on. The host decides
// whether it is allowed, applies the user's proxy, and decompresses the response.

const { coded } = require("../errors");
const { addRequest, addTick } = require("../event-loop");
const native = require("../native");

/**
 * @typedef {object} Outgoing
 * @property {string} method
 * @property {string} scheme
 * @property {string} host With its port, if that is not the usual one.
 * @property {string} path With its query.
 * @property {Iterable<[string, string]>} headers
 * @property {Uint8Array} body
 */

/**
 * @typedef {object} Receiver After `onEnd` or `onError`, nothing more is called.
 * @property {(status: number, headers: [string, string][]) => void} onHead
 * @property {(bytes: Uint8Array) => void} onData
 * @property {() => void} onEnd
 * @property {(error: Error & { code: string }) => void} onError
 */

/** Headers about the connection, which is the host's own. */
const HOSTS_OWN = /^(connection|content-length|expect|host|proxy-.*|transfer-encoding)$/i;

/** @type {[RegExp, string][]} Node's code for each kind of failure, by the host's words for it. */
const CODES = [
  [/connection refused|actively refused/i, "ECONNREFUSED"],
  [/did not answer|timed out|timeout/i, "ETIMEDOUT"],
  [/looking the name up|dns/i, "ENOTFOUND"],
  [/certificate/i, "UNABLE_TO_VERIFY_LEAF_SIGNATURE"],
  [/refused|grant|is over|are over/i, "ERR_NOT_IN_SANDBOX"],
];

/**
 * Sends a request. The body is read as fast as it arrives, since the host limits its size, and so
 * a response that nobody reads holds nothing open.
 * @param {Outgoing} request
 * @param {Receiver} receiver
 * @returns {() => void} Gives the request up.
 */
function exchange(request, receiver) {
  const { method, scheme, host, path, headers, body } = request;
  let stop = () => {};
  let id = 0;

  /**
   * @template T
   * @param {() => T} take
   * @param {(news: T) => void} pass
   */
  function waitFor(take, pass) {
    stop = addRequest(id, () => {
      let news;
      try {
        news = take();
      } catch (message) {
        return receiver.onError(toError(`${message}`, request));
      }
      pass(news);
    });
  }

  // Each wait starts before the receiver is called, which may give the request up or throw.
  function waitForBody() {
    waitFor(
      () => native.readBody(id),
      (bytes) => {
        if (!bytes) return receiver.onEnd();
        waitForBody();
        if (bytes.length) receiver.onData(bytes);
      },
    );
  }

  /** @type {[string, Uint8Array][]} */
  const fields = Array.from(headers)
    .filter(([name]) => !HOSTS_OWN.test(name))
    .map(([name, value]) => [name, toLatin1(value)]);
  try {
    id = native.startRequest(method, [scheme, host, path], fields, body);
  } catch (message) {
    let isWanted = true;
    addTick(() => isWanted && receiver.onError(toError(`${message}`, request)));
    return () => void (isWanted = false);
  }
  waitFor(
    () => native.takeHead(id),
    ([status, received]) => {
      waitForBody();
      receiver.onHead(
        status,
        received.map(([name, value]) => [name, fromLatin1(value)]),
      );
    },
  );
  return () => stop();
}

/**
 * A refusal has a code that no client takes for a passing fault of the network.
 * @param {string} message
 * @param {Outgoing} request
 */
function toError(message, { method, host }) {
  if (message === "refused") {
    const why = "which is beyond this plugin's grant or its limits";
    const text = `proagent refused the ${method} request to ${host}, ${why}`;
    return Object.assign(coded("ERR_NOT_IN_SANDBOX", text), { syscall: "connect" });
  }
  return coded(CODES.find(([words]) => words.test(message))?.[1] ?? "ECONNRESET", message);
}

/**
 * A header's characters stand for its bytes.
 * @param {string} text
 */
function toLatin1(text) {
  return Uint8Array.from(text, (char) => char.charCodeAt(0));
}

/** @param {Uint8Array} bytes */
function fromLatin1(bytes) {
  return Reflect.apply(String.fromCharCode, undefined, bytes);
}

module.exports = { exchange, toLatin1 };
