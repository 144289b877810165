// Writes `THIRD-PARTY-NOTICES.md` from the npm packages and crates that end up in the component.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { bundle, ROOT } from "./bundle.mjs";

/** @typedef {{ name: string, version: string, license: string, folder: string }} Package */

const HEADER = `# Third-party notices

The built component contains the software below. \`npm run notices\` writes this file. Where a
package offers a choice that includes the MIT licence, that is the one given. Where the choice
is between Apache-2.0 and the GPL, it is Apache-2.0.

The Rust toolchain also links in parts of the Rust standard library (MIT OR Apache-2.0, copyright
The Rust Project Developers) and of wasi-libc (Apache-2.0 WITH LLVM-exception OR Apache-2.0 OR MIT),
which includes code from musl (MIT), cloudlibc (BSD-2-Clause) and dlmalloc (CC0).
`;

/** @returns {Promise<Package[]>} */
async function npmPackages() {
  const { inputs } = await bundle();
  const folders = inputs.flatMap(
    (file) => file.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  );
  return [...new Set(folders)].map((relative) => {
    const folder = path.join(ROOT, relative);
    return { ...JSON.parse(readFileSync(path.join(folder, "package.json"), "utf8")), folder };
  });
}

/** @returns {Package[]} */
function crates() {
  const cargo = (/** @type {string} */ command) =>
    execFileSync("cargo", command.split(" "), { cwd: ROOT, encoding: "utf8", maxBuffer: Infinity });
  const target = "wasm32-wasip2";
  const tree = cargo(`tree --locked --target ${target} --edges normal,no-proc-macro --prefix none`);
  const linked = new Set(tree.split("\n").map((line) => line.split(" ", 2).join(" ")));
  /** @type {(Package & { manifest_path: string, source: string | null })[]} */
  const all = JSON.parse(
    cargo(`metadata --locked --format-version 1 --filter-platform ${target}`),
  ).packages;
  return all
    .filter(({ name, version, source }) => source && linked.has(`${name} v${version}`))
    .map((crate) => ({ ...crate, folder: path.dirname(crate.manifest_path) }))
    .flatMap((crate) => (crate.name === "rquickjs-sys" ? [crate, quickjsIn(crate)] : [crate]));
}

/** @param {Package} crate */
function quickjsIn({ version, folder }) {
  const shipped = `as in rquickjs-sys ${version}`;
  return {
    name: "QuickJS-ng",
    version: shipped,
    license: "MIT",
    folder: path.join(folder, "quickjs"),
  };
}

/** @param {Package} item */
function licenceText({ folder, license }) {
  const files = readdirSync(folder).filter((name) =>
    /^(licen[cs]e(?!-gpl)|copying|notice)/i.test(name),
  );
  const mit = / AND /.test(license) ? [] : files.filter((name) => /mit/i.test(name));
  const texts = (mit.length ? mit : files)
    .sort()
    .map((name) => readFileSync(path.join(folder, name), "utf8"));
  const text = texts
    .join("\n\n")
    .replace(/[ \t\r]+$/gm, "")
    .trim();
  return text || "The published package names its licence, but includes no text of it.";
}

/** @type {Map<string, Set<string>>} Each text, and the packages that it covers. */
const groups = new Map();
const packages = [...(await npmPackages()), ...crates()];
for (const item of packages.sort((left, right) => left.name.localeCompare(right.name, "en"))) {
  const text = licenceText(item);
  const line = `- ${item.name} ${item.version} (${item.license ?? "see the text"})`;
  groups.set(text, (groups.get(text) ?? new Set()).add(line));
}
const sections = [...groups].map(
  ([text, lines]) => `\n---\n\n${[...lines].join("\n")}\n\n\`\`\`\`text\n${text}\n\`\`\`\`\n`,
);
writeFileSync(path.join(ROOT, "THIRD-PARTY-NOTICES.md"), HEADER + sections.join(""));
