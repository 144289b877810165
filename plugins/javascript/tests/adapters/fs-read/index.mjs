import fs from "node:fs";
import fsp from "node:fs/promises";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

async function run(root) {
  const file = `${root}/tree/a.txt`;
  const show = (value) => JSON.stringify(value).replaceAll(root, "ROOT");
  const failure = (action) => {
    try {
      return action();
    } catch ({ code, errno, message, syscall }) {
      return code === "EISDIR" ? code : [code, errno, syscall, message];
    }
  };

  const stats = fs.statSync(file);
  const entries = fs.readdirSync(`${root}/tree`, { withFileTypes: true });
  const part = Buffer.alloc(4);
  const fd = fs.openSync(file);
  const reads = [fs.readSync(fd, part, 0, 2, 4), fs.readSync(fd, part, { offset: 2 })];
  const rest = fs.readFileSync(fd, "utf8");
  fs.closeSync(fd);
  const handle = await fsp.open(file);
  const { bytesRead } = await handle.read(Buffer.alloc(100), 0, 100, 3);
  await handle.close();
  const lines = [];
  const input = fs.createReadStream(file, { highWaterMark: 3 });
  for await (const line of createInterface({ input })) lines.push(line);
  const opened = [];
  for await (const entry of await fsp.opendir(`${root}/tree`)) opened.push(entry.name);

  return [
    [fs.readFileSync(file, "utf8"), fs.readFileSync("tree/a.txt", { encoding: "hex" })],
    [Buffer.isBuffer(await fsp.readFile(file)), await promisify(fs.readFile)(file, "latin1")],
    [stats.size, stats.isFile(), stats.isDirectory(), stats.mtime instanceof Date],
    [stats.ino === fs.lstatSync(file).ino, stats.ino === fs.statSync(root).ino],
    [typeof fs.statSync(file, { bigint: true }).size, stats.mtimeMs > 0],
    entries.map((entry) => [entry.name, entry.isDirectory(), entry.parentPath]),
    (await fsp.readdir(`${root}/tree`, { recursive: true })).sort(),
    [reads, part.toString(), rest, bytesRead],
    [lines, opened.sort()],
    [fs.existsSync(file), fs.existsSync(`${file}.absent`), fs.existsSync(""), fs.existsSync("/")],
    [fs.realpathSync("tree/sub/../a.txt"), fs.statSync("absent", { throwIfNoEntry: false })],
    failure(() => fs.readFileSync(`${root}/absent`)),
    failure(() => fs.readdirSync(file)),
    failure(() => fs.readFileSync(root)),
    failure(() => fs.readSync(fd, part)),
    await fsp.access("absent").catch((error) => error.code),
    await new Promise((resolve) => fs.stat("absent", (error) => resolve(error.code))),
  ].map(show);
}

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  discover([root]) {
    this.root = root;
  },
  async retrieve() {
    return {
      snippets: [
        { ...METADATA, path: "index.mjs", text: `${(await run(this.root)).join("\n")}\n` },
      ],
    };
  },
};
