import { data, lookalike, again, third } from "./node_modules/older/index.mjs";

async function run() {
  const late = await import("./node_modules/older/data.json", { assert: { type: "json" } });
  return [data, again, third, lookalike, late.default];
}

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  async retrieve() {
    const lines = (await run()).map((value) => JSON.stringify(value));
    return { snippets: [{ ...METADATA, path: "index.mjs", text: `${lines.join("\n")}\n` }] };
  },
};
