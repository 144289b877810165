// Runs one query as ProAgents does: `node under-node.mjs ADAPTER TASK`, in the project's folder.
import process from "node:process";
import { pathToFileURL } from "node:url";

const [path, task] = process.argv.slice(2);
const { default: exported } = await import(pathToFileURL(path).href);
const adapter = typeof exported === "function" ? new exported() : exported;
await adapter.discover([process.cwd()]);
process.stdout.write(JSON.stringify([await adapter.retrieve({ task })]));
