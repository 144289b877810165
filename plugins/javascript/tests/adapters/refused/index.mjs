import { execSync } from "node:child_process";
import fs from "node:fs";
import https, { Agent } from "node:https";
import { createRequire } from "node:module";
import { Socket } from "node:net";
import { Worker } from "node:worker_threads";

// Libraries do this as they load, whether or not they go on to connect.
class Pool extends Agent {}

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
    await failure(() => require("child_process").spawn("true")),
    await failure(() => https.request()),
    await failure(() => new Pool()),
    await failure(() => new Socket()),
    await failure(() => new WebSocket()),
    await failure(() => new Worker()),
    await failure(() => fs.watch(".")),
    await failure(() => process.exit(1)),
    await failure(() => require("./addon.node")),
    await failure(() => new Intl.NumberFormat()),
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
