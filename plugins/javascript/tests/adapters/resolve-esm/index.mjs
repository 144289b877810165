import { readFileSync } from "node:fs";
import path from "node:path";
import conditions from "conditions";
import feature from "conditions/features/one";
import legacy from "legacy";
import deep from "legacy/lib/deep.js";
import scoped from "@scope/pkg";
import own from "resolve-esm/own";
import internal from "#internal";
import data from "./data.json" with { type: "json" };
import { even } from "./lib/even.js";
import spaced from "./lib/with%20space.js";

const failure = (specifier) =>
  import(specifier).then(
    () => `${specifier} loaded`,
    (error) => `${specifier} ${error.code ?? error.name}`,
  );

async function run() {
  const again = await import(new URL("./lib/even.js", import.meta.url).href);
  return [
    ...[conditions, feature, legacy, deep, scoped, own, internal, data.word, spaced],
    `cycle ${even(10)} ${even(7)}, loaded once ${again.even === even}`,
    readFileSync(new URL("./lib/words.txt", import.meta.url), "utf8").trim(),
    path.relative(import.meta.dirname, import.meta.filename),
    import.meta.resolve("conditions").split("/").slice(-3).join("/"),
    await failure("./lib/even"),
    await failure("absent"),
    await failure("conditions/hidden.js"),
    await failure("conditions/features/private/key"),
    await failure("#absent"),
    await failure("node:absent"),
    await failure("broken"),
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
