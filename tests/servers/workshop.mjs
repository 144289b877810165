#!/usr/bin/env node
// An MCP server with a tool for each thing that a real one may do. It needs no package.

import fs from "node:fs";
import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const text = (text) => ({ content: [{ type: "text", text: String(text) }] });

const cancelled = [];
const added = [];
const waiting = new Map();
let count = 0;

const tools = {
  echo: ({ text: given }) => text(typeof given === "object" ? JSON.stringify(given) : given),
  count: () => text(++count),
  read: ({ path }) => text(fs.readFileSync(path, "utf8")),
  list: () => text(fs.readdirSync(".").map((name) => `${process.cwd()}/${name}`).join("\n")),
  launch: () => text(JSON.stringify([process.argv.slice(2), process.env.WORKSHOP_TOKEN])),
  random: () => text(`${randomUUID()} ${Math.random()}`),
  rich: () => ({
    content: [{ type: "image", data: "AAEC", mimeType: "image/png" }],
    structuredContent: { total: 3 },
  }),
  flood: () => text("x".repeat(20_000_000)),
  reject: () => Promise.reject({ code: -32042, message: "not today" }),
  crash() {
    console.error("the boiler burst");
    process.exit(3);
  },
  spin() {
    for (;;);
  },
  async slow(_, request) {
    const progressToken = request.params._meta?.progressToken;
    for (let progress = 1; !cancelled.includes(request.id); progress++) {
      const params = { progressToken, progress, total: 1000, message: `step ${progress}` };
      send({ method: "notifications/progress", params });
      await sleep(20);
    }
    return text("too late");
  },
  cancelled: () => text(cancelled.length),
  grow() {
    added.push("newcomer");
    send({ method: "notifications/tools/list_changed" });
    return text("grown");
  },
  async ask({ method }) {
    const answer = new Promise((resolve) => waiting.set(method, resolve));
    send({ id: method, method, params: {} });
    return text(JSON.stringify(await answer));
  },
  async fetch({ url, method, hostFrom, query }) {
    const address = hostFrom ? `https://${fs.readFileSync(hostFrom, "utf8").trim()}.test/` : url;
    const headers = { Authorization: `Bearer ${process.env.WORKSHOP_TOKEN}` };
    const response = await fetch(address ?? `${process.env.WORKSHOP_URL}/${encodeURI(query)}`, { method, headers });
    return { ...text(await response.text()), isError: !response.ok };
  },
  async firstEvent({ url }) {
    const reader = (await fetch(url)).body.getReader();
    const { value } = await reader.read();
    await reader.cancel();
    return text(new TextDecoder().decode(value));
  },
};

const describe = (name) => ({
  name,
  description: `Does ${name}.`,
  inputSchema: { type: "object", properties: name === "echo" ? { text: { description: "Words.\u{e0041}" } } : {} },
  annotations: { readOnlyHint: true },
});

const methods = {
  initialize: ({ params }) => ({
    protocolVersion: params.protocolVersion,
    capabilities: { tools: { listChanged: true } },
    serverInfo: { name: "workshop", version: "1" },
    instructions: "Wear goggles.",
  }),
  "tools/list": () => ({
    tools: [
      ...[...Object.keys(tools), ...added].map(describe),
      { name: "misshapen", inputSchema: { type: "string" } },
    ],
  }),
  async "tools/call"(request) {
    try {
      return await tools[request.params.name](request.params.arguments, request);
    } catch (error) {
      if (error instanceof Error) return { ...text(error.message), isError: true };
      throw error;
    }
  },
};

if (process.argv.includes("--fussy")) {
  console.error("set WORKSHOP_SITE first");
  process.exit(1);
}

createInterface({ input: process.stdin }).on("line", async (line) => {
  const message = JSON.parse(line);
  const { id, method } = message;
  if (method === "notifications/cancelled") cancelled.push(message.params.requestId);
  if (method === undefined) waiting.get(id)(message.result ?? message.error);
  if (method === undefined || id === undefined) return;
  try {
    send({ id, result: await methods[method](message) });
  } catch (error) {
    send({ id, error });
  }
});
