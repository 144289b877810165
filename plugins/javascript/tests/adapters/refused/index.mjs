import { execSync } from "node:child_process";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { connect } from "node:net";
import { Worker } from "node:worker_threads";

const require = createRequire(import.meta.url);

async function failure(action) {
  try {
    await action();
    return "allowed";
  } catch (error) {
    return `${error.code ?? error.name}: ${error.message}`;
  }
}

async function run() {
  const write = await failure(() => fs.writeFileSync("written.txt", "text"));
  return [
    await failure(() => execSync("true")),
    await failure(() => once(require("child_process").spawn("true"), "spawn")),
    await failure(() => once(createServer().listen(0), "listening")),
    await failure(() => once(connect(5432, "localhost"), "connect")),
    await failure(() => lookup("example.com")),
    await failure(() => new WebSocket()),
    await failure(() => new Worker(new URL(import.meta.url))),
    await failure(() => fs.statfsSync(".")),
    await failure(() => process.exit(1)),
    await failure(() => require("./addon.node")),
    await failure(() => new Intl.DisplayNames()),
    await failure(() => new Intl.DateTimeFormat("en", { timeZone: "Asia/Tokyo" }).format()),
    await failure(() => "ä".localeCompare("z", "sv")),
    `write refused: ${/^(EACCES|EPERM|EROFS): /.test(write)}, file exists: ${fs.existsSync("written.txt")}`,
  ];
}

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  async retrieve() {
    return {
      snippets: [{ ...METADATA, path: "index.mjs", text: `${(await run()).join("\n")}\n` }],
    };
  },
};
