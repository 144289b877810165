import { EventEmitter, once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { Readable, Writable } from "node:stream";

async function warning() {
  process.emitWarning("careful", { type: "TestWarning", code: "T1" });
  const [{ name, message, code }] = await once(process, "warning");
  return [name, message, code];
}

function inFolder(folder) {
  const start = process.cwd();
  try {
    process.chdir(folder);
    return [path.relative(start, path.resolve("a")), fs.readdirSync(".")];
  } catch (error) {
    return error.code;
  } finally {
    process.chdir(start);
  }
}

async function run() {
  const heard = [];
  process.once("custom", (value) => heard.push(value));
  process.env.PROAGENT_NUMBER = 1;
  const modules = await Promise.all(["a", "a", "b"].map((it) => import(`./lib/url.mjs?v=${it}`)));
  return [
    [process.emit("custom", 1), process.emit("custom", 2), heard],
    [process instanceof EventEmitter, process.stdin instanceof Readable],
    [process.stdout instanceof Writable, process.stdout.writable, process.stderr.fd],
    process.env.PROAGENT_NUMBER,
    await warning(),
    [inFolder("lib"), inFolder("missing"), inFolder("index.mjs")],
    [Object.keys(process.cpuUsage()), process.resourceUsage().maxRSS > 0],
    [process.availableMemory() > 0, typeof process.umask(), typeof process.execPath],
    [modules[0] === modules[1], modules[0] === modules[2], modules[2].default.split("/").at(-1)],
  ];
}

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  async retrieve() {
    const lines = (await run()).map((value) => JSON.stringify(value));
    return { snippets: [{ ...METADATA, path: "index.mjs", text: `${lines.join("\n")}\n` }] };
  },
};
