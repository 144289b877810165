// Writes `dist/units.json`, which `build.rs` compiles to bytecode.

import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { bundle, ROOT } from "./bundle.mjs";
import { nodeExports } from "./node-exports.mjs";

const { units } = await bundle();
units.push({ id: "node-exports", code: `module.exports = ${JSON.stringify(nodeExports())};` });

const modules = units.map(({ id, code }) => [
  id,
  `export default function (module, exports, require) {\n${code}\n}`,
]);
mkdirSync(path.join(ROOT, "dist"), { recursive: true });
writeFileSync(path.join(ROOT, "dist", "units.json"), JSON.stringify(modules));
