// Runs the adapter in the current folder as ProAgents does, and writes its first snippet's text to
// descriptor 3, apart from whatever the adapter prints.

import { writeSync } from "node:fs";
import { pathToFileURL } from "node:url";

const module = await import(pathToFileURL("index.mjs").href);
const Exported = module.default;
const adapter = typeof Exported === "function" ? new Exported() : (Exported ?? module.framework);
await adapter.discover?.([process.cwd()]);
const { snippets } = await adapter.retrieve({ task: "run", maxBytes: 16384 });
writeSync(3, snippets[0].text);
