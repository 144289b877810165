import fs from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";

function run() {
  const [, program] = process.argv;
  const self = fileURLToPath(import.meta.url);
  return [
    import.meta.url === pathToFileURL(program).href,
    self === fs.realpathSync(program),
    self === createRequire(import.meta.url).resolve(program),
    self.startsWith(program),
    fs.statSync(program).isFile(),
  ];
}

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  async retrieve() {
    const lines = (await run()).map((value) => JSON.stringify(value));
    return { snippets: [{ ...METADATA, path: "index.mjs", text: `${lines.join("\n")}\n` }] };
  },
};
