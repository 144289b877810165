// MCP servers in the sandbox: their process, the protocol, their files and the reuse of their state.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Served } from "./served.mjs";
import { useTemporaryFiles } from "./servers/temporary-files.mjs";

/** @typedef {import("node:test").TestContext} TestContext */

/**
 * Serves a mock on loopback, for as long as the test lasts, and returns its host.
 * @param {TestContext} context
 */
async function mockService(context) {
  const service = createServer((_, response) => response.end("answered"));
  await once(service.listen(0, "127.0.0.1"), "listening");
  context.after(() => service.close().closeAllConnections());
  const { port } = /** @type {import("node:net").AddressInfo} */ (service.address());
  return `127.0.0.1:${port}`;
}

describe("the process", () => {
  test("an ES module is the main module, with its arguments and environment", () => {
    const served = new Served(`import os from "node:os";
      const isMain = import.meta.url === "file://" + process.argv[1] && import.meta.main;
      serve({ about: () => [isMain, process.argv.slice(2), process.env, process.cwd().slice(1), os.tmpdir(),
        fs.readdirSync(os.homedir())] });`);
    assert.deepEqual(served.init("--arg=--fast", "--arg=a b", "--env=MODE=x").call("about"), [
      true,
      ["--fast", "a b"],
      { HOME: "/tmp/home", TMPDIR: "/tmp", MODE: "x" },
      "workspace",
      "/tmp",
      [],
    ]);
  });

  test("a CommonJS program is `require.main`, and what it requires is not", () => {
    const files = {
      "bin.cjs": `#!/usr/bin/env node
        const about = () => [module.parent, process.mainModule === module, require("./lib.cjs")];
        if (require.main === module) require("./serve.cjs").serve({ about });`,
      "lib.cjs": "module.exports = [require.main === module, require.main.id];",
    };
    const served = new Served("", files, { bin: "bin.cjs" }).init();
    assert.deepEqual(served.call("about"), [null, true, [false, "."]]);
  });

  test("a program that only starts Node on another script hands over to it", () => {
    const files = {
      "bin.cjs": `const args = ["--no-warnings", __dirname + "/real.cjs", "given"];
        const env = { ...process.env, MODE: "x" };
        require("child_process").spawn(process.execPath, args, { env, stdio: "inherit" });`,
      "real.cjs": `const about = () => [require.main === module, process.argv[2], process.env.MODE];
        require("./serve.cjs").serve({ about });`,
    };
    const served = new Served("", files, { bin: "bin.cjs" }).init();
    assert.deepEqual(served.call("about"), [true, "given", "x"]);
  });

  test("stdin and stdout are streams, and a message may be written in pieces", () => {
    const served = new Served(`import { Transform } from "node:stream";
      const tools = [{ name: "é", description: "d", inputSchema: { type: "object" } }];
      const result = { tools, content: [{ type: "text", text: '"é"' }] };
      process.stdin.pipe(new Transform({ transform(line, _, done) {
        const { id } = JSON.parse(line);
        const bytes = Buffer.from(JSON.stringify({ jsonrpc: "2.0", id, result }) + "\\r\\n");
        if (id) for (const byte of bytes) this.push(Buffer.of(byte));
        done();
      } })).pipe(process.stdout);`);
    assert.equal(served.init().call("é"), "é");
  });

  /** @type {[cause: string, action: string, expected: RegExp][]} */
  const ENDINGS = [
    ["an exit that is caught", "try { process.exit(3); } catch {}", /exited with code 3/],
    ["an exit in a promise", "await new Promise(() => process.exit(4))", /exited with code 4/],
    ["an exception", "setTimeout(() => null.x); await sleep(50)", /TypeError[^]*bin\.mjs:\d/],
    ["a rejection", "Promise.reject(Error('lost')); await sleep(50)", /crashed: lost/],
    ["a signal", "process.kill(process.pid)", /SIGTERM/],
    ["an endless wait", "await new Promise(() => {})", /never answered `tools\/call`/],
  ];
  for (const [cause, action, expected] of ENDINGS) {
    test(`${cause} ends the instance, and the next call gets a new one`, async (context) => {
      const served = new Served(`let calls = 0;
        serve({ count: () => ++calls, async end() { console.log("last words"); ${action}; } });`);
      const connection = await served.init().connect(context);
      assert.deepEqual([await connection.call("count"), await connection.call("count")], [1, 2]);
      const reply = JSON.stringify(await connection.tryCall("end"));
      assert.match(reply, expected);
      assert.match(reply, /last words/);
      assert.equal(await connection.call("count"), 1);
    });
  }

  test("handlers keep it alive, and a failed import that is caught is no crash", () => {
    const source = `const seen = [];
      process.on("uncaughtException", (error) => seen.push(error.message));
      process.on("unhandledRejection", (reason) => seen.push("rejected " + reason));
      serve({ async fail() {
        await import("./throws.mjs").catch((error) => seen.push("caught " + error.message));
        await import("./throws.cjs").catch((error) => seen.push("caught " + error.message));
        await sleep(1);
        process.nextTick(() => { throw Error("tick"); });
        process.nextTick(() => queueMicrotask(() => { throw Error("job"); }));
        Promise.reject("promise");
        await sleep(1);
        return seen;
      } });`;
    const files = { "throws.mjs": "throw Error('esm');", "throws.cjs": "throw Error('cjs');" };
    assert.deepEqual(new Served(source, files).init().call("fail"), [
      "caught esm",
      "caught cjs",
      "tick",
      "job",
      "rejected promise",
    ]);
  });

  /** @type {[source: string, expected: RegExp][]} */
  const FALSE_STARTS = [
    ["console.error('no token'); process.exitCode = 2;", /exited with code 2[^]*no token/],
    ["process.on('exit', (code) => console.error('bye', code));", /code 0[^]*bye 0/],
    ["await sleep(1); throw new RangeError('late');", /crashed: RangeError: late/],
    ["process.stdin.resume();", /never answered `initialize`/],
    ["(await import('node:child_process')).spawn('x');", /runs no native programs/],
    ["(await import('node:net')).connect(1);", /opens no sockets/],
    ["(await import('node:http')).createServer().listen(0);", /opens no sockets/],
    ["fs.writeFileSync('/tmp/a.node', ''); await import('/tmp/a.node');", /loads no addons/],
  ];
  for (const [source, expected] of FALSE_STARTS) {
    test(`says why it does not start: ${source}`, () => {
      const { status, stderr } = new Served(source).tryInit();
      assert.notEqual(status, 0);
      assert.match(stderr, expected);
    });
  }

  test("a refused request in the background fails only where its result is used", async (context) => {
    const served = new Served(`const index = fetch("http://${await mockService(context)}/");
      await sleep(20);
      serve({ use: () => index.catch((error) => error.message) });`);
    assert.match(served.init().call("use"), /refused the GET request/);
  });
});

describe("a package with a main module too", () => {
  const manifest = { main: "main.mjs" };
  const ADAPTER =
    "export default { retrieve: () => ({ snippets: [{ path: 'a:b', text: 'c' }] }) };";
  const SERVER = "serve({ isFresh: () => globalThis.probed === undefined });";

  for (const main of [
    "export const library = 1;",
    "throw Error('no');",
    "try { process.exit(1); } catch {} await sleep(1e9);",
    "process.stdin.on('data', () => {}); await sleep(1e9);",
  ]) {
    test(`is a server, in a new engine, after: ${main}`, () => {
      const prelude = "import { setTimeout as sleep } from 'timers/promises';";
      const files = { "main.mjs": `${prelude} globalThis.probed = true; ${main}` };
      assert.equal(new Served(SERVER, files, manifest).init().call("isFresh"), true);
    });
  }

  test("is probed once", () => {
    const slow = "for (const end = Date.now() + 3000; Date.now() < end; );";
    const served = new Served(SERVER, { "main.mjs": slow }, manifest).init();
    served.call("isFresh");
    const start = performance.now();
    served.call("isFresh");
    assert.ok(performance.now() - start < 3000);
  });

  test("is an adapter if it exports one", () => {
    const served = new Served("throw Error('run');", { "main.mjs": ADAPTER }, manifest);
    served.entry = served.path("server");
    assert.equal(served.query().snippets[0].text, "c");
  });

  test("becomes an adapter when its main module does", () => {
    const served = new Served(SERVER, { "main.mjs": "" }, manifest).init();
    served.call("isFresh");
    served.write("server/main.mjs", ADAPTER);
    served.entry = served.path("server");
    assert.equal(served.query().snippets[0].text, "c");
  });

  test("gives both reasons if it is neither", () => {
    const files = { "main.mjs": "throw Error('bad main');" };
    const { stderr } = new Served("throw Error('bad bin');", files, manifest).tryInit();
    assert.match(stderr, /bad bin.*bad main/);
  });
});

describe("the protocol", () => {
  test("every page of tools is listed, and other output does no harm", () => {
    const served =
      new Served(`console.log("Starting…"); console.log({ a: 1 }); console.log('{"id":1}');
      serve({ one: () => notifications, two() {}, three() {} });`).init();
    const { tools } = JSON.parse(served.run("call", "sample", "--json").stdout);
    assert.deepEqual(
      tools.map((/** @type {{ name: string }} */ tool) => tool.name),
      ["one", "two", "three"],
    );
    assert.deepEqual(served.call("one"), ["notifications/initialized"]);
  });

  test("the server's own requests are answered", () => {
    const served = new Served(`serve({ asks: () =>
      Promise.all(["ping", "roots/list", "sampling/createMessage", "elicitation/create"].map(ask))
        .then((replies) => replies.map(({ result, error }) => error?.code ?? result)) });`);
    const [ping, { roots }, ...refused] = served.init().call("asks");
    assert.deepEqual([ping, roots.length, refused], [{}, 1, [-32601, -32601]]);
  });

  test("an error is passed on, and the instance goes on", async (context) => {
    const served = new Served(`let calls = 0;
      serve({ fail() { throw { code: -32602, message: "bad", data: [++calls] }; } });`);
    const connection = await served.init().connect(context);
    await connection.tryCall("fail");
    const { error } = await connection.tryCall("fail");
    assert.deepEqual(error, { code: -32602, message: "bad", data: [2] });
  });

  test("progress is reported, and a cancelled call's late answer is dropped", async (context) => {
    const served = new Served(`let state = "idle";
      serve({
        async slow(_, { cancelled, progress }) {
          cancelled.then(() => (state = "told"));
          progress({ progress: 1, total: 2, message: "half" });
          await new Promise((resolve) => { globalThis.finish = resolve; setTimeout(resolve, 1e9); });
          return "late";
        },
        async state() { finish(); await sleep(5); return state; },
      });`);
    const connection = await served.init().connect(context);
    connection.tryCall("slow");
    const { params } = await connection.next("notifications/progress");
    assert.deepEqual(params, { progressToken: "slow", progress: 1, total: 2, message: "half" });
    const cancellation = { requestId: connection.lastId };
    connection.send({ method: "notifications/cancelled", params: cancellation });
    assert.equal(await connection.call("state"), "told");
  });

  test("tools are listed again only when the server says that they changed", async (context) => {
    const served = new Served(`const tools = {
        drop: () => delete tools.other,
        tell: () => send({ method: "notifications/tools/list_changed" }),
        other() {},
      };
      serve(tools);`);
    const connection = await served.init().connect(context);
    const count = async () => (await connection.request("tools/list")).result.tools.length;
    await connection.call("drop");
    // The host has looked at the tools by the time that it answers the next call.
    await connection.call("drop");
    assert.equal(await count(), 3);
    await Promise.all([
      connection.next("notifications/tools/list_changed"),
      connection.call("tell"),
    ]);
    assert.equal(await count(), 2);
  });

  test("timers wait for the next call, and hold none up", async (context) => {
    const served = new Served(`let fired = false;
      setInterval(() => {}, 1);
      (function spin() { setImmediate(spin); })();
      serve({ arm: () => void setTimeout(() => (fired = true), 100), fired: () => fired });`);
    const connection = await served.init().connect(context);
    await connection.call("arm");
    await sleep(150);
    assert.equal(await connection.call("fired"), true);
  });

  test("a timer that keeps nothing alive still comes due", () => {
    const served = new Served("serve({ wait: () => sleep(20, 'woke', { ref: false }) });");
    assert.equal(served.init().call("wait"), "woke");
  });

  test("a line of many megabytes, in many writes, is read within the usual limits", () => {
    const served = new Served(`serve({ long() {
        process.stdout.write('{"jsonrpc":"2.0","method":"other","params":["');
        for (let count = 0; count < 100_000; count++) process.stdout.write("x".repeat(200));
        console.log('"]}');
        return "done";
      } });`);
    assert.equal(served.init().call("long"), "done");
  });
});

describe("files", () => {
  test("/tmp works as it does under Node", async () => {
    const served = new Served(`import { useTemporaryFiles } from "./temporary-files.mjs";
      serve({ use: useTemporaryFiles });`);
    assert.deepEqual(JSON.parse(served.init().call("use")), JSON.parse(await useTemporaryFiles()));
  });

  test("/tmp keeps what start-up wrote, and ends with the instance", async (context) => {
    const served = new Served(`fs.writeFileSync("/tmp/log", "start");
      const log = fs.openSync("/tmp/log", "a");
      serve({ add: () => (fs.writeSync(log, "+"), fs.readFileSync("/tmp/log", "utf8")) });`).init();
    const connection = await served.connect(context);
    await connection.call("add");
    assert.equal(await connection.call("add"), "start++");
    assert.equal(served.call("add"), "start+");
  });

  test("nothing else is writable, /cache is hidden, and /tmp can fill", () => {
    const served =
      new Served(`const code = (action) => { try { action(); } catch (it) { return it.code; } };
      fs.symlinkSync("/cache", "/tmp/cache");
      fs.symlinkSync("/workspace/a.md", "/tmp/a");
      fs.writeFileSync("/tmp/own", "");
      const attempts = () => [
        ...["/cache", "/cache/.runtime", "/tmp/cache"].map((it) => code(() => fs.readdirSync(it))),
        ...["/cache/a", "/tmp/a", "new.md"].map((it) => code(() => fs.writeFileSync(it, ""))),
        code(() => fs.renameSync("/tmp/own", "a.md")),
        code(() => fs.chmodSync("a.md", 0o777)),
        code(() => fs.truncateSync("/tmp/own", 2 ** 31)),
        fs.readdirSync("/").includes("cache"),
        fs.readFileSync("/tmp/a", "utf8"),
      ];
      const atStart = attempts();
      serve({ attempts: () => [atStart, attempts()] });`);
    const expected = [
      ...Array(3).fill("ENOENT"),
      ...Array(5).fill("EROFS"),
      "ENOSPC",
      false,
      "one",
    ];
    assert.deepEqual(served.init().call("attempts"), [expected, expected]);
  });

  test("each call sees the project as it is then", async (context) => {
    const served = new Served(`serve({ look: async () => [
        fs.readFileSync("a.md", "utf8"),
        fs.statSync("a.md").size,
        fs.readdirSync(".").includes("new.mjs"),
        await import("/workspace/new.mjs").then((it) => it.default, () => "missing"),
      ] });`);
    const connection = await served.init().connect(context);
    assert.deepEqual(await connection.call("look"), ["one", 3, false, "missing"]);
    served.write("a.md", "other");
    served.write("new.mjs", "export default 1;");
    assert.deepEqual(await connection.call("look"), ["other", 5, true, 1]);
  });
});

describe("state reuse", () => {
  /**
   * A server that tells when it started, with what `atStart` came to then and `later` does now.
   * @param {string} atStart
   */
  function remembering(atStart, later = "null") {
    return new Served(`const value = ${atStart};
      const startedAt = Date.now();
      serve({ state: async () => ({ startedAt, value, later: ${later} }) });`);
  }

  /**
   * Connects anew for each call, and leaves this thread free for a mock.
   * @param {Served} served
   * @param {TestContext} context
   */
  async function twoStarts(served, context) {
    const state = async () => (await served.connect(context)).call("state");
    return [await state(), await state()];
  }

  test("lasts until a file that start-up read changes", () => {
    const served = remembering("[fs.readFileSync('a.md', 'utf8'), fs.readdirSync('/').length > 0]");
    const first = served.init().call("state");
    assert.deepEqual(served.call("state"), first);
    served.write("a.md", "other");
    assert.deepEqual(served.call("state").value, ["other", true]);
  });

  test("leaves the clocks and timers in order", async () => {
    const served = remembering(
      "(globalThis.fired = false, setTimeout(() => (fired = true), 1500), performance.now())",
      "[fired, performance.now() >= value, performance.timeOrigin + performance.now() - Date.now()]",
    );
    const { startedAt } = served.init().call("state");
    await sleep(1600);
    const second = served.call("state");
    assert.deepEqual([second.startedAt, ...second.later.slice(0, 2)], [startedAt, false, true]);
    assert.ok(Math.abs(second.later[2]) < 500);
  });

  test("survives a refused request", async (context) => {
    const url = `http://${await mockService(context)}/`;
    for (const wait of ["await", "void"]) {
      const served = remembering(`${wait} fetch("${url}").catch(() => "refused")`).init();
      const [first, second] = await twoStarts(served, context);
      assert.deepEqual(second, first);
    }
  });

  test("ends with an answered request", async (context) => {
    const host = await mockService(context);
    const served = remembering(`await fetch("http://${host}/").then((it) => it.text())`);
    await served.initInBackground("--allow-net", host);
    const [first, second] = await twoStarts(served, context);
    assert.equal(second.value, "answered");
    assert.ok(second.startedAt > first.startedAt);
  });

  const DRAW = "[Math.random(), crypto.randomUUID()]";

  test("repeats random values without a grant", () => {
    const served = remembering(DRAW, DRAW).init();
    assert.deepEqual(served.call("state"), served.call("state"));
  });

  test("gives new random values in each run under a grant", async (context) => {
    const served = remembering("new URL('a:b')", DRAW).init(
      "--allow-net",
      await mockService(context),
    );
    const [first, second] = [served.call("state"), served.call("state")];
    assert.equal(second.startedAt, first.startedAt);
    for (const at of [0, 1]) assert.notEqual(second.later[at], first.later[at]);
  });

  const BYTES = "(await import('crypto')).randomBytes(16).join()";
  for (const draw of ["Math.random()", "crypto.randomUUID()", BYTES]) {
    test(`under a grant, never brings back ${draw}`, async (context) => {
      const served = remembering(draw).init("--allow-net", await mockService(context));
      assert.notEqual(served.call("state").value, served.call("state").value);
    });
  }

  test("under a grant, never brings back an adapter's random bytes", async (context) => {
    const served = new Served("");
    served.write(
      "index.mjs",
      `const text = crypto.randomUUID();
      await new Promise((resolve) => setTimeout(resolve, 100));
      export default { retrieve: () => ({ snippets: [{ path: "a:b", text }] }) };`,
    );
    const flags = ["--allow-net", await mockService(context)];
    const [first, second] = [0, 1].map(() => served.query(...flags).snippets[0].text);
    assert.notEqual(first, second);
  });
});

test("a response keeps the async context of its request", async (context) => {
  const host = await mockService(context);
  const served = new Served(`import { AsyncLocalStorage } from "node:async_hooks";
    import http from "node:http";
    const storage = new AsyncLocalStorage();
    const url = "http://${host}/";
    const byFetch = async () => (await (await fetch(url)).text(), storage.getStore());
    const byHttp = () => new Promise((resolve) =>
      http.get(url, (it) => it.resume().on("end", () => resolve(storage.getStore()))));
    const ways = [byFetch, byHttp, byFetch, byHttp];
    serve({ stores: () => Promise.all(ways.map((way, store) => storage.run(store, way))) });`);
  const connection = await served.init("--allow-net", host).connect(context);
  assert.deepEqual(await connection.call("stores"), [0, 1, 2, 3]);
});
