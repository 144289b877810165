import fs from "node:fs";
import fsp from "node:fs/promises";
import os from "node:os";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default class {
  lines = [];

  async discover() {
    const folder = fs.mkdtempSync(`${os.tmpdir()}/fs-cache-`);
    const at = (name) => `${folder}/${name}`;
    const note = (value) => this.lines.push(JSON.stringify(value).replaceAll(folder, "TMP"));

    note(fs.mkdirSync(at("a/b"), { recursive: true }));
    fs.writeFileSync(at("a/one"), "a longer text");
    fs.writeFileSync(at("a/one"), "short");
    await fsp.appendFile(at("a/one"), Buffer.from(" é"));
    fs.copyFileSync(at("a/one"), at("copy"));
    fs.truncateSync(at("copy"), 3);
    await fsp.rename(at("copy"), at("a/b/moved"));
    const handle = await fsp.open(at("a/b/moved"), "r+");
    await handle.write("H", 1);
    await handle.close();
    await pipeline(Readable.from(["st", "ream"]), fs.createWriteStream(at("streamed")));
    note(["a/one", "a/b/moved", "streamed"].map((name) => fs.readFileSync(at(name), "utf8")));

    const large = Buffer.alloc(200_000, "0123456");
    fs.writeFileSync(at("large"), large);
    note(fs.readFileSync(at("large")).equals(large));
    const stat = fs.statSync(at("large"));
    fs.unlinkSync(at("large"));
    note({ ...stat }.size);

    const code = (error) => error.code;
    note(await fsp.writeFile(at("streamed"), "", { flag: "wx" }).catch(code));
    note(await fsp.mkdir(at("a")).catch(code));
    note(await fsp.rmdir(at("a")).catch(code));
    note(await fsp.writeFile(at("absent/file"), "").catch(code));
    note(fs.readdirSync(folder, { recursive: true }).sort());
    await fsp.rm(folder, { recursive: true });
    fs.rmSync(folder, { force: true });
    note(fs.existsSync(folder));
  }

  retrieve() {
    return { snippets: [{ ...METADATA, path: "index.mjs", text: `${this.lines.join("\n")}\n` }] };
  }
}
