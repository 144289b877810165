// A scratch git project, and the official client connected to `proagent mcp` in it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

/** @typedef {import("node:test").TestContext} TestContext */
/** @typedef {import("@modelcontextprotocol/client").ClientOptions} ClientOptions */
/** @typedef {import("@modelcontextprotocol/client").CallToolResult} CallToolResult */

assert.ok(process.env.PROAGENT, "set PROAGENT to the path of the proagent binary");
// npm runs tests in this folder, but a relative path starts where it was typed.
const BINARY = resolve(process.env.INIT_CWD ?? ".", process.env.PROAGENT);

/** A guest that runs each line of the task as a command. */
export const PROBE = fs.readFileSync(new URL("../guests/probe.wasm", import.meta.url));

const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "proagent-mcp-")));
process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

// The tests of one file share a cache, so each plugin is compiled once.
const env = {
  PATH: process.env.PATH ?? "",
  HOME: join(scratch, "home"),
  PROAGENT_CACHE_DIR: join(scratch, "cache"),
  PROAGENT_STATE_DIR: join(scratch, "state"),
};
fs.mkdirSync(env.HOME);

export class Project {
  root = fs.mkdtempSync(join(scratch, "project-"));

  /** @param {Record<string, string | Buffer>} files What the first commit holds. */
  constructor(files) {
    this.git("init", "--initial-branch=main");
    this.write(files);
    this.commit();
  }

  /** @param {Record<string, string | Buffer>} files */
  write(files) {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(dirname(join(this.root, name)), { recursive: true });
      fs.writeFileSync(join(this.root, name), content);
    }
  }

  /** @param {string} name */
  remove(name) {
    fs.rmSync(join(this.root, name));
  }

  commit() {
    this.git("add", "--all");
    this.git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Change");
  }

  /** @param {string[]} words */
  git(...words) {
    execFileSync("git", words, { cwd: this.root, env, stdio: "pipe" });
  }

  /**
   * Starts a server that lasts as long as the test.
   *
   * @param {TestContext} test
   * @param {ClientOptions & { flags?: string[], folder?: () => string }} [options] With `folder`,
   *   the client offers roots, and gives that one each time it is asked.
   */
  async connect(test, { flags = [], folder, ...options } = {}) {
    const capabilities = folder ? { roots: {} } : {};
    const client = new Client({ name: "test", version: "0" }, { capabilities, ...options });
    if (folder) {
      const roots = () => [{ uri: pathToFileURL(folder()).href }];
      client.setRequestHandler("roots/list", () => ({ roots: roots() }));
    }
    test.after(() => client.close());
    const args = ["mcp", ...flags];
    await client.connect(new StdioClientTransport({ command: BINARY, args, cwd: this.root, env }));
    return client;
  }
}

/**
 * The text of a `proagent.toml` that names the probe alone.
 *
 * @param {Record<string, string>} [settings]
 */
export function probeConfig(settings = {}) {
  const lines = Object.entries(settings).map(([key, it]) => `${key} = ${JSON.stringify(it)}\n`);
  const entry = '[[framework]]\nname = "probe"\nspec = "./probe.wasm"\n';
  return `version = 1\n${entry}[framework.settings]\n${lines.join("")}`;
}

/**
 * The text of a call that succeeds.
 *
 * @param {Client} client
 * @param {string} task
 * @param {Record<string, unknown>} [more] Other arguments.
 */
export async function context(client, task, more = {}) {
  return textOf(await client.callTool({ name: "context", arguments: { task, ...more } }), false);
}

/** @param {Client} client */
export async function frameworks(client) {
  return textOf(await client.callTool({ name: "frameworks" }), false);
}

/**
 * The text of a `context` call that fails in a way that the model can read.
 *
 * @param {Client} client
 * @param {Record<string, unknown> | undefined} given
 */
export async function refusal(client, given) {
  return textOf(await client.callTool({ name: "context", arguments: given }), true);
}

/**
 * Every result must be text alone: some clients hide the text if there is a structured part.
 *
 * @param {CallToolResult} result
 * @param {boolean} isError
 */
function textOf(result, isError) {
  const [block, ...rest] = result.content;
  assert.ok(block.type === "text");
  assert.deepEqual(rest, []);
  assert.equal(result.structuredContent, undefined);
  assert.equal(result.isError ?? false, isError, block.text);
  return block.text;
}
