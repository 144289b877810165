import { once } from "node:events";
import fs from "node:fs";
import { Readable } from "node:stream";
import { promisify } from "node:util";

// The way in which graceful-fs, and so fs-extra, derives its streams.
function Reopening(...args) {
  fs.ReadStream.apply(this, args);
}
Reopening.prototype = Object.create(fs.ReadStream.prototype);
Reopening.prototype.open = function () {
  fs.open(this.path, this.flags, this.mode, (error, fd) => {
    if (error) return this.emit("error", error);
    this.fd = fd;
    this.emit("open", fd);
    this.read();
  });
};

const text = async (stream) => (await stream.toArray()).join("");

async function run() {
  const derived = new Reopening("input.txt", { start: 5 });
  const lines = [[derived.pending, await text(derived), derived.bytesRead]];
  lines.push((await once(new Reopening("absent"), "error"))[0].code);
  const plain = fs.createReadStream("input.txt", { end: 3 });
  lines.push([plain instanceof fs.ReadStream, plain instanceof Readable, await text(plain)]);

  const exists = promisify(fs.exists);
  lines.push([await exists("input.txt"), await exists("absent")]);
  const fd = fs.openSync("input.txt");
  const { bytesRead, buffer } = await promisify(fs.read)(fd, Buffer.alloc(4), 0, 4, 5);
  lines.push([bytesRead, `${buffer}`, (await promisify(fs.read)(fd)).bytesRead]);
  fs.closeSync(fd);
  lines.push(await promisify(fs.read)(fd, buffer, 0, 1, 0).catch((error) => error.code));
  lines.push(promisify.custom === Symbol.for("nodejs.util.promisify.custom"));

  const stat = fs.statSync("input.txt");
  const { atime, mtime, ctime, birthtime, ino } = { ...stat };
  lines.push([atime, mtime, ctime, birthtime].map((time) => time instanceof Date));
  return [...lines, [+mtime === Math.round(stat.mtimeMs), typeof ino]];
}

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  async retrieve() {
    const lines = (await run()).map((value) => JSON.stringify(value));
    return { snippets: [{ ...METADATA, path: "index.mjs", text: `${lines.join("\n")}\n` }] };
  },
};
