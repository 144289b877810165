import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

async function run() {
  const lines = [];
  for (const name of ["utf8-bom-crlf", "utf16le", "utf16be"]) {
    const { default: text } = await import(name);
    lines.push(`${name} ${JSON.stringify([text, require(`${name}/data`)])}`);
  }
  return lines;
}

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  async retrieve() {
    return {
      snippets: [{ ...METADATA, path: "index.mjs", text: `${(await run()).join("\n")}\n` }],
    };
  },
};
