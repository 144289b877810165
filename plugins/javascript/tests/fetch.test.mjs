// `fetch` in the sandbox, against a server on loopback.

import assert from "node:assert/strict";
import { once } from "node:events";
import { after, test } from "node:test";
import { Worker } from "node:worker_threads";
import { Project } from "./project.mjs";

// A query blocks this thread, so the server has its own.
const server = new Worker(
  `const server = require("node:http").createServer(({ url }, response) => {
    // A kept connection could time out while a query blocks the client.
    response.setHeader("connection", "close");
    if (url === "/moved") {
      const location = Buffer.from("/café?q=é").toString("latin1");
      response.writeHead(302, { location }).end();
    } else if (url === "/packed") {
      response.writeHead(200, { "content-encoding": "gzip" });
      response.end(require("node:zlib").gzipSync("unpacked"));
    } else {
      response.end(url);
    }
  });
  server.listen(0, "127.0.0.1", () => {
    require("node:worker_threads").parentPort.postMessage(server.address().port);
  });`,
  { eval: true },
);
const host = `127.0.0.1:${(await once(server, "message"))[0]}`;
after(() => server.terminate());

for (const [name, path, expected] of [
  ["a redirect to a UTF-8 location is encoded once", "/moved", "/caf%C3%A9?q=%C3%A9"],
  ["a compressed response is read as its content", "/packed", "unpacked"],
]) {
  test(name, async () => {
    const url = `http://${host}${path}`;
    const project = new Project({
      "index.mjs": `export default { async retrieve() {
        const response = await fetch("${url}", { headers: { "accept-encoding": "gzip, br" } });
        return { snippets: [{ path: "a:b", text: await response.text() }] };
      } };`,
    });
    assert.equal(await (await fetch(url)).text(), expected, "under Node");
    assert.equal(project.query("--allow-net", host).snippets[0]?.text, expected);
  });
}
