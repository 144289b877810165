// `fetch`, `node:http` and undici in the sandbox, against a server on loopback. Each case runs under
// Node too, unless it is about the grant.

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Project } from "./project.mjs";
import { startServer } from "./web-server.mjs";

const host = await startServer();

const PRELUDE = `
  import { once } from "node:events";
  import http from "node:http";
  import { Readable } from "node:stream";
  import { text } from "node:stream/consumers";
  const url = "http://${host}";
  const respond = async (request) => (await once(request, "response"))[0];
  const codeOf = (promise) => promise.then(() => "no failure", (it) => it.code ?? it.name);`;

/** @param {string} body The code of an async function, which may use `undici`. */
function projectFor(body) {
  const usesUndici = body.includes("undici");
  const project = new Project({
    "plugin/package.json": JSON.stringify({ dependencies: usesUndici ? { undici: "*" } : {} }),
    "plugin/index.mjs": `${PRELUDE}
      ${usesUndici ? 'import undici from "undici";' : ""}
      export async function run() { ${body} }
      export default { async retrieve() {
        return { snippets: [{ path: "a:b", text: JSON.stringify(await run()) }] };
      } };`,
  });
  project.entry = project.path("plugin/index.mjs");
  const installed = path.join(import.meta.dirname, "../node_modules/undici");
  if (usesUndici)
    cpSync(installed, project.path("plugin/node_modules/undici"), { recursive: true });
  return project;
}

/**
 * @param {Project} project
 * @param {string[]} flags
 */
function inSandbox(project, ...flags) {
  const { snippets, diagnostics } = project.query("--allow-net", host, ...flags);
  assert.ok(snippets.length, JSON.stringify(diagnostics));
  return JSON.parse(snippets[0].text);
}

/** @type {[name: string, body: string, expected: unknown][]} */
const CASES = [
  [
    "a redirect to a UTF-8 location is encoded once",
    `return (await fetch(url + "/moved")).text();`,
    "/caf%C3%A9?q=%C3%A9",
  ],
  [
    "a compressed response is read as its content",
    `return (await fetch(url + "/packed", { headers: { "accept-encoding": "gzip, br" } })).text();`,
    "unpacked",
  ],
  [
    "fetch gives each event as it comes, while timers run",
    `const { body, statusText } = await fetch(url + "/events");
     const reader = body.pipeThrough(new TextDecoderStream()).getReader();
     const first = await reader.read();
     setTimeout(fetch, 20, url + "/events/last");
     return [statusText, first.value, (await reader.read()).value, (await reader.read()).done];`,
    ["OK", "data: first\n\n", "data: last\n\n", true],
  ],
  [
    "cancelling a body drops the request",
    `await (await fetch(url + "/events")).body.cancel();
     return (await fetch(url + "/events/closed")).text();`,
    "closed",
  ],
  [
    "a signal ends a body that is being read",
    `const response = await fetch(url + "/events", { signal: AbortSignal.timeout(300) });
     return response.text().catch((error) => error.name);`,
    "TimeoutError",
  ],
  [
    "a body that is cut short is an error",
    `const cut = await codeOf(fetch(url + "/cut").then((response) => response.text()));
     return [cut, await codeOf(respond(http.get(url + "/cut")).then(text))];`,
    ["TypeError", "ECONNRESET"],
  ],
  [
    "a large body can be cloned, and a stream can be sent",
    `const response = await fetch(url + "/large");
     const texts = await Promise.all([response.clone().text(), response.text()]);
     const body = Readable.from([Buffer.from("a"), Buffer.from("b")]);
     const echo = await fetch(url + "/echo", { method: "POST", body, duplex: "half" });
     return [texts.map((it) => it.length), (await echo.json())[3]];`,
    [[1_400_000, 1_400_000], "ab"],
  ],
  [
    "http.get gives the status, the headers and the body",
    `const response = await respond(http.get(url + "/missing"));
     const { statusCode, statusMessage, headers } = response;
     const body = await text(response);
     return [statusCode, statusMessage, headers["set-cookie"], headers["x-list"], body, response.complete];`,
    [404, "Not Found", ["a=1", "b=2"], "c, d", "none", true],
  ],
  [
    "http.request sends what is written to it, and has Node's events",
    `const { hostname, port } = new URL(url);
     const request = http.request({ hostname, port, path: "/echo", method: "post", auth: "a:b" });
     const events = [];
     for (const name of ["socket", "finish", "response"]) request.on(name, () => events.push(name));
     Readable.from(["one ", "two"]).pipe(request.setHeader("X-Note", "note"));
     const closed = once(request, "close");
     const echo = JSON.parse(await text(await respond(request)));
     await closed;
     return [echo, events];`,
    [
      ["POST", "note", "Basic YTpi", "one two"],
      ["socket", "finish", "response"],
    ],
  ],
  [
    "an http request can time out, or be aborted",
    `const slow = http.get(url + "/silent", { timeout: 20 }).on("timeout", () => slow.destroy());
     const timedOut = await codeOf(respond(slow));
     const signal = AbortSignal.timeout(20);
     return [timedOut, await codeOf(respond(http.get(url + "/silent", { signal })))];`,
    ["ECONNRESET", "ABORT_ERR"],
  ],
  [
    "destroying an http response drops the request",
    `const response = await respond(http.get(url + "/events"));
     const [first] = await once(response.setEncoding("utf8"), "data");
     response.destroy();
     return [first, await (await fetch(url + "/events/closed")).text()];`,
    ["data: first\n\n", "closed"],
  ],
  [
    "undici's own fetch, request and agents work",
    `undici.setGlobalDispatcher(new undici.Agent());
     const moved = await (await undici.fetch(url + "/moved")).text();
     const body = Readable.from(["one ", "two"]);
     const echo = await undici.request(url + "/echo", { method: "POST", body });
     const echoed = await echo.body.json();
     const large = await (await undici.request(url + "/large")).body.text();
     const events = await undici.request(url + "/events");
     await fetch(url + "/events/last");
     return [moved, echoed[3], large.length, await events.body.text()];`,
    ["/caf%C3%A9?q=%C3%A9", "one two", 1_400_000, "data: first\n\ndata: last\n\n"],
  ],
];

for (const [name, body, expected] of CASES) {
  test(name, async () => {
    const project = projectFor(body);
    const { run } = await import(pathToFileURL(project.entry).href);
    assert.deepEqual(await run(), expected, "under Node");
    assert.deepEqual(inSandbox(project, "--allow-post"), expected);
  });
}

test("a proxy that the script names is passed over", () => {
  const project = projectFor(`
    const dispatcher = new undici.ProxyAgent("http://proxy.invalid:3128");
    const tunnelled = await (await undici.fetch(url + "/a", { dispatcher })).text();
    const forwarded = http.get({ host: "proxy.invalid", port: 3128, path: url + "/b?c" });
    return [tunnelled, await text(await respond(forwarded))];`);
  assert.deepEqual(inSandbox(project), ["/a", "/b?c"]);
});

test("each client is told of a refusal", () => {
  const project = projectFor(`
    const tell = (promise) => promise.catch((it) => it.cause ?? it).then((it) => [it.code, it.message]);
    const options = { method: "POST" };
    return Promise.all([
      tell(fetch(url, options)),
      tell(respond(http.request(url, options).end())),
      tell(undici.request(url, options)),
    ]);`);
  const failures = inSandbox(project);
  assert.equal(failures.length, 3);
  for (const [code, message] of failures) {
    assert.equal(code, "ERR_NOT_IN_SANDBOX");
    assert.match(message, new RegExp(`refused the POST request to ${host}`));
  }
});
