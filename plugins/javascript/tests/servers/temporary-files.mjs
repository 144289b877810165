// Uses all that `fs` can do to a temporary folder. Node and the sandbox must give the same results.

import fs from "node:fs";
import { open } from "node:fs/promises";
import os from "node:os";
import { pipeline } from "node:stream/promises";

const text = (/** @type {string} */ path) => fs.readFileSync(path, "utf8");
const mode = (/** @type {string} */ path) => (fs.statSync(path).mode & 0o777).toString(8);
const tree = (/** @type {string} */ path) => fs.readdirSync(path, { recursive: true }).sort();

const STEPS = {
  write: () => [fs.writeFileSync("a", "one"), fs.appendFileSync("a", " two"), text("a")],
  exclusive: () => fs.writeFileSync("a", "", { flag: "wx" }),
  noFolder: () => fs.writeFileSync("missing/a", ""),
  belowFile: () => fs.writeFileSync("a/b", ""),
  folders: () => [fs.mkdirSync("d/e/f", { recursive: true }) !== undefined, tree("d")],
  folderTwice: () => fs.mkdirSync("d"),
  readFolder: () => text("d"),
  writeFolder: () => fs.writeFileSync("d", ""),
  unlinkFolder: () => fs.unlinkSync("d"),
  removeFull: () => fs.rmdirSync("d"),
  move: () => [fs.renameSync("a", "d/a"), fs.existsSync("a"), text("d/a")],
  moveIntoItself: () => fs.renameSync("d", "d/e/d"),
  moveOntoFolder: () => fs.renameSync("d/a", "d/e"),
  truncate: () => [fs.truncateSync("d/a", 2), fs.truncateSync("d/a", 3), text("d/a")],
  symlink: () => [fs.symlinkSync("d", "l"), text("l/a"), fs.readlinkSync("l"), tree("l/e")],
  linkKinds: () => [fs.lstatSync("l").isSymbolicLink(), fs.statSync("l").isDirectory()],
  throughLink: () => [fs.writeFileSync("l/b", "b"), text("d/b"), fs.realpathSync("l/b").slice(-4)],
  loop: () => [fs.symlinkSync("loop", "loop"), text("loop")],
  hardLink: () => [fs.linkSync("d/b", "h"), fs.appendFileSync("h", "!"), text("d/b")],
  inodes: () => ["d/b", "d/a"].map((path) => fs.statSync(path).ino === fs.statSync("h").ino),
  modes: () => [fs.writeFileSync("m", "", { mode: 0o600 }), mode("m"), mode(".")],
  chmod: () => [fs.chmodSync("m", 0o755), mode("m"), fs.accessSync("m", fs.constants.W_OK)],
  times: () => [fs.utimesSync("m", 1, new Date(2500)), fs.statSync("m").mtimeMs],
  copy: () => [fs.cpSync("d", "c", { recursive: true }), tree("c"), text("c/b")],
  async copySome() {
    await fs.promises.cp("d", "s", { recursive: true, filter: async (it) => it !== "d/e" });
    return tree("s");
  },
  async removedWhileOpen() {
    const file = await open("open", "w+");
    fs.renameSync("open", "moved");
    await file.writev([Buffer.from("ab"), Buffer.from("cd")]);
    const moved = text("moved");
    fs.unlinkSync("moved");
    await file.write("X", 1);
    const { buffer } = await file.read(Buffer.alloc(4), 0, 4, 0);
    await file.close();
    return [moved, `${buffer}`];
  },
  async streams() {
    fs.writeFileSync("large", "line\n".repeat(50_000));
    await pipeline(fs.createReadStream("large"), fs.createWriteStream("piped"));
    return [fs.statSync("piped").size, text("piped") === text("large")];
  },
  async modules() {
    const url = `file://${process.cwd()}/module.mjs`;
    fs.writeFileSync("lib.cjs", "exports.value = 1;");
    fs.writeFileSync("module.mjs", 'export { value } from "./lib.cjs";');
    const first = await import(url);
    fs.writeFileSync("module.mjs", "export const value = 2;");
    return [first.value, (await import(url)).value, (await import(`${url}?again`)).value];
  },
  remove: () => [fs.rmSync("l"), fs.rmSync("c", { recursive: true }), tree("d")],
};

export async function useTemporaryFiles() {
  const [start, folder] = [process.cwd(), fs.mkdtempSync(`${os.tmpdir()}/proagent-js-`)];
  /** @type {Record<string, unknown>} */
  const results = {};
  process.chdir(folder);
  for (const [name, step] of Object.entries(STEPS)) {
    try {
      results[name] = await step();
    } catch (/** @type {any} */ error) {
      results[name] = error.code ?? error.stack;
    }
  }
  process.chdir(start);
  fs.rmSync(folder, { recursive: true });
  return JSON.stringify({ ...results, remains: fs.existsSync(folder) });
}
