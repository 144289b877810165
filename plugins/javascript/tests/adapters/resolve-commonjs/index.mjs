import { createRequire, isBuiltin } from "node:module";
import "./first.mjs";
import whole, { named, reexported } from "./lib/named.js";

const require = createRequire(import.meta.url);

function failure(specifier) {
  try {
    return require(specifier);
  } catch (error) {
    return `${specifier} ${error.code ?? error.message}`;
  }
}

async function run() {
  const before = require("./lib/counter");
  const cached = require("./lib/counter.js");
  delete require.cache[require.resolve("./lib/counter")];
  const esm = require("./lib/esm.mjs");
  return [
    `${named}, ${reexported}, shared ${whole === require("./lib/named")}`,
    `order ${globalThis.order}`,
    `counter ${before} ${cached} ${require("./lib/counter")}`,
    require("./lib"),
    require("./lib/data").word,
    require("./lib/cycle-a").seen,
    require("./lib/sloppy"),
    `${require("dual")}, ${(await import("dual")).default}`,
    `${esm.default} ${esm.word} ${esm.__esModule}`,
    `built-in ${require("fs") === require("node:fs")} ${isBuiltin("fs")} ${isBuiltin("dual")}`,
    failure("./absent"),
    failure("./lib/throws"),
    failure("./lib/throws"),
    failure("./lib/waits.mjs"),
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
