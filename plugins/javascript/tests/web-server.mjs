// A server on loopback for the tests of HTTP clients. A query blocks the thread that makes it, so this
// file runs again in a thread of its own.

import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { after } from "node:test";
import { isMainThread, parentPort, Worker } from "node:worker_threads";
import { gzipSync } from "node:zlib";

/** @typedef {import("node:http").ServerResponse} Response */

/** Returns the host and port. */
export async function startServer() {
  const worker = new Worker(new URL(import.meta.url));
  after(() => worker.terminate());
  return `127.0.0.1:${(await once(worker, "message"))[0]}`;
}

/** @type {Response} The stream of events that was opened last. */
let events;

/** @type {Record<string, (response: Response) => unknown>} */
const ROUTES = {
  "/moved": (response) =>
    response.writeHead(302, { location: Buffer.from("/café?q=é").toString("latin1") }).end(),
  "/packed": (response) =>
    response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync("unpacked")),
  "/missing": (response) =>
    response.writeHead(404, { "set-cookie": ["a=1", "b=2"], "x-list": ["c", "d"] }).end("none"),
  "/large": (response) => response.end("walrus ".repeat(200_000)),
  "/silent": () => {},
  "/cut": (response) => {
    // Node's `fetch` forgives this on a connection that was to be closed.
    response.setHeader("connection", "keep-alive");
    response.write("half", () => setTimeout(() => response.destroy(), 50));
  },
  "/events": (response) => {
    events = response.writeHead(200, { "content-type": "text/event-stream" });
    events.write("data: first\n\n");
  },
  // Only a client that has read the first event asks for the last.
  "/events/last": (response) => {
    events.end("data: last\n\n");
    response.end();
  },
  "/events/closed": async (response) => {
    if (!events.closed) await once(events, "close");
    response.end("closed");
  },
  "/echo": async (response) => {
    const { method, headers } = response.req;
    const body = await text(response.req);
    response.end(JSON.stringify([method, headers["x-note"], headers.authorization, body]));
  },
};

if (!isMainThread) {
  const server = createServer(({ url = "" }, response) => {
    // A kept connection could time out while a query blocks the client.
    response.setHeader("connection", "close");
    if (url in ROUTES) ROUTES[url](response);
    else response.end(url);
  });
  server.listen(0, "127.0.0.1", () => {
    parentPort?.postMessage(/** @type {import("node:net").AddressInfo} */ (server.address()).port);
  });
}
