// A scratch project that has one small server, used through the `proagent` binary.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { BINARY, ENVIRONMENT, Project } from "./project.mjs";

const LIBRARIES = path.join(import.meta.dirname, "servers");

const INIT = ["init", "--context-framework", "./server", "--name", "sample"];

/** What a server's source begins with, unless it is given whole. */
const PRELUDE = `import fs from "node:fs";
  import { setTimeout as sleep } from "node:timers/promises";
  import { ask, notifications, send, serve } from "./serve.cjs";`;

export class Served extends Project {
  /**
   * @param {string} source That of `bin.mjs`, after the prelude.
   * @param {Record<string, string>} [files] The package's other files.
   * @param {object} [manifest] Members of its `package.json`.
   */
  constructor(source, files = {}, manifest = {}) {
    super({ "a.md": "one" });
    const about = { name: "sample", version: "1.2.3", description: "A sample.", bin: "bin.mjs" };
    this.write("server/package.json", JSON.stringify({ ...about, ...manifest }));
    this.write("server/bin.mjs", `${PRELUDE}\n${source}`);
    for (const name of readdirSync(LIBRARIES)) {
      this.write(`server/${name}`, readFileSync(path.join(LIBRARIES, name)));
    }
    for (const [name, text] of Object.entries(files)) this.write(`server/${name}`, text);
  }

  /** @param {string[]} flags */
  tryInit(...flags) {
    return this.run(...INIT, ...flags);
  }

  /** @param {string[]} flags */
  init(...flags) {
    const { status, stderr } = this.tryInit(...flags);
    assert.equal(status, 0, stderr);
    return this;
  }

  /**
   * Leaves this thread free for a mock that the server asks as it starts.
   * @param {string[]} flags
   */
  async initInBackground(...flags) {
    await promisify(execFile)(BINARY, [...INIT, ...flags], { cwd: this.root, env: ENVIRONMENT });
  }

  /**
   * Calls a tool in a new process, and returns what its function did.
   * @param {string} tool
   */
  call(tool) {
    const { status, stdout, stderr } = this.run("call", "sample", tool);
    assert.equal(status, 0, stdout + stderr);
    return JSON.parse(stdout);
  }

  /**
   * Starts `proagent mcp`, where one instance serves every call.
   * @param {import("node:test").TestContext} test
   */
  async connect(test) {
    const child = spawn(BINARY, ["mcp", "--server", "sample"], {
      cwd: this.root,
      env: ENVIRONMENT,
      stdio: ["pipe", "pipe", "ignore"],
    });
    test.after(() => child.stdin.end());
    const connection = new Connection(child);
    const clientInfo = { name: "test", version: "1" };
    const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo };
    await connection.request("initialize", params);
    connection.send({ method: "notifications/initialized" });
    return connection;
  }
}

class Connection {
  lastId = 0;
  #child;
  #lines;

  /** @param {{ stdin: NodeJS.WritableStream, stdout: NodeJS.ReadableStream }} child */
  constructor(child) {
    this.#child = child;
    this.#lines = createInterface({ input: child.stdout }).on("line", (line) => {
      const message = JSON.parse(line);
      this.#lines.emit(message.method ?? `reply ${message.id}`, message);
    });
  }

  /** @param {object} message */
  send(message) {
    this.#child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  /**
   * Waits for a notification.
   * @param {string} method
   */
  async next(method) {
    return (await once(this.#lines, method))[0];
  }

  /**
   * @param {string} method
   * @param {object} [params]
   */
  request(method, params) {
    this.send({ id: ++this.lastId, method, params });
    return this.next(`reply ${this.lastId}`);
  }

  /**
   * Returns the whole reply.
   * @param {string} name
   */
  tryCall(name) {
    return this.request("tools/call", { name, arguments: {}, _meta: { progressToken: name } });
  }

  /**
   * Returns what the tool's function did.
   * @param {string} name
   */
  async call(name) {
    const reply = await this.tryCall(name);
    assert.ok(reply.result && !reply.result.isError, JSON.stringify(reply));
    return JSON.parse(reply.result.content[0].text);
  }
}
