// The handshake, the tools, and what a model's arguments can and cannot do.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { test } from "node:test";

import { PROBE, Project, context, frameworks, refusal } from "./support.mjs";

const project = new Project({
  "billing/tax.py": "def settle_invoice():\n    return 'in acorns'\n",
  "docs/guide.md": "Call settle_invoice at dusk.\n",
  "probe.wasm": PROBE,
});

for (const [mode, version] of Object.entries({ legacy: "2025-11-25", auto: "2026-07-28" })) {
  test(`the ${mode} handshake gives instructions that name both tools`, async (t) => {
    const client = await project.connect(t, { versionNegotiation: { mode } });
    assert.equal(client.getServerVersion().name, "proagent");
    assert.equal(client.getNegotiatedProtocolVersion(), version);
    assert.deepEqual(Object.keys(client.getServerCapabilities()), ["tools"]);
    assert.match(client.getInstructions(), /`context`/);
    assert.match(client.getInstructions(), /`frameworks`/);
  });
}

test("the tools are read-only, with described arguments", async (t) => {
  const { tools } = await (await project.connect(t)).listTools();
  assert.deepEqual(
    tools.map((tool) => tool.name),
    ["context", "references", "callees", "outline", "read", "history", "impact", "frameworks"],
  );
  for (const tool of tools) {
    assert.ok(tool.description);
    assert.equal(tool.annotations.readOnlyHint, true);
    assert.equal(tool.outputSchema, undefined);
  }
  const { properties, required } = tools[0].inputSchema;
  const types = Object.entries(properties).map(([name, { type }]) => [name, type]);
  assert.deepEqual(Object.fromEntries(types), {
    task: "string",
    scopes: "array",
    maxBytes: "integer",
    depth: "integer",
    capability: "string",
    frameworks: "array",
  });
  assert.ok(Object.values(properties).every((property) => property.description));
  assert.deepEqual(required, ["task"]);
  assert.deepEqual(tools.at(-1).inputSchema.properties, {});
});

test("both tools answer in text alone", async (t) => {
  const client = await project.connect(t);
  const found = await context(client, "settle_invoice");
  assert.match(found, /^billing\/tax\.py:1/m);
  assert.match(found, /^2\| +return 'in acorns'$/m);
  assert.ok(!found.includes("\x1b"), "it has terminal colours");
  assert.match(await frameworks(client), /^filesystem .*in use/m);
});

test("`scopes` narrows the search, and cannot widen it", async (t) => {
  const client = await project.connect(t);
  const found = await context(client, "settle_invoice", { scopes: ["docs"] });
  assert.match(found, /at dusk/);
  assert.doesNotMatch(found, /in acorns/);

  const neighbour = new Project({ "other.py": "def settle_invoice(): pass\n" });
  for (const scope of [neighbour.root, join("..", basename(neighbour.root))]) {
    assert.match(await refusal(client, { task: "settle_invoice", scopes: [scope] }), /outside/);
  }
});

test("`frameworks` takes a listed name, but no path or URL", async (t) => {
  let connections = 0;
  const remote = createServer((_, response) => response.writeHead(404).end());
  remote.on("connection", () => connections++);
  await once(remote.listen(0, "127.0.0.1"), "listening");
  t.after(() => remote.close());

  const client = await project.connect(t);
  assert.match(await context(client, "settle_invoice", { frameworks: ["filesystem"] }), /acorns/);
  const url = `http://127.0.0.1:${remote.address().port}/plugins.git`;
  for (const spec of ["./probe.wasm", "probe.wasm", join(project.root, "probe.wasm"), url]) {
    const said = await refusal(client, { task: "settings", frameworks: [spec] });
    assert.match(said, /no framework .*filesystem/);
  }
  assert.equal(connections, 0);
});

test("bad arguments are explained, and the server goes on", async (t) => {
  const client = await project.connect(t);
  for (const [given, explanation] of [
    [undefined, /`task`/],
    [{ task: " " }, /`task` is empty/],
    [{ task: { text: "tax" } }, /bad `task`.*is not a string/],
    [{ task: "tax", scopes: [1] }, /bad `scopes`.*\[1\]/],
    [{ task: "tax", maxBytes: -1 }, /bad `maxBytes`.*-1/],
  ]) {
    assert.match(await refusal(client, given), explanation);
  }
  await assert.rejects(client.callTool({ name: "search" }), { code: -32602 });
  assert.match(await context(client, "settle_invoice"), /acorns/);
});

test("a single scope may be a string, and an unknown argument is named", async (t) => {
  const client = await project.connect(t);
  const found = await context(client, "settle_invoice", { scopes: "docs", colour: "red" });
  assert.match(found, /at dusk/);
  assert.doesNotMatch(found, /in acorns/);
  assert.match(found, /had no effect: `colour`/);
});

test("optional arguments may be null or empty", async (t) => {
  const client = await project.connect(t);
  const blanks = { scopes: [], frameworks: [], capability: "", maxBytes: null, depth: null };
  assert.match(await context(client, "settle_invoice", blanks), /acorns/);
});
