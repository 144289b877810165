// Writes `dist/units.json`, which `build.rs` compiles to bytecode.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { bundle, ROOT } from "./bundle.mjs";
import { nodeExports } from "./node-exports.mjs";

const patch = readFileSync(path.join(ROOT, "scripts", "quickjs.patch"));
const flag = `-DPATCH_DIGEST=${createHash("sha256").update(patch).digest("hex").slice(0, 8)}`;
if (!readFileSync(path.join(ROOT, ".cargo", "config.toml"), "utf8").includes(flag)) {
  throw new Error(`scripts/quickjs.patch has changed, so put ${flag} in .cargo/config.toml`);
}

const { units } = await bundle();
units.push({ id: "node-exports", code: `module.exports = ${JSON.stringify(nodeExports())};` });

const modules = units.map(({ id, code }) => [
  id,
  `export default function (module, exports, require) {\n${code}\n}`,
]);
const file = path.join(ROOT, "dist", "units.json");
const text = JSON.stringify(modules);
mkdirSync(path.dirname(file), { recursive: true });
// Cargo would compile the runtime again for a newer file with the same text.
if (!existsSync(file) || readFileSync(file, "utf8") !== text) writeFileSync(file, text);
