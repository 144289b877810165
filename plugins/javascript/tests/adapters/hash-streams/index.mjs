import { createHash, createHmac } from "node:crypto";
import { createReadStream } from "node:fs";
import { Transform } from "node:stream";
import { pipeline } from "node:stream/promises";

async function run() {
  const piped = createHash("md5");
  await pipeline(createReadStream("input.txt"), piped);
  const encoded = createHash("sha1").setEncoding("hex");
  await pipeline(createReadStream("input.txt"), encoded);
  const mixed = createHmac("md5", "key", { encoding: "base64" }).update("a");
  mixed.end("b");
  const chunks = await createReadStream("input.txt").pipe(createHash("md5")).toArray();
  return [
    piped.digest("hex"),
    encoded.read(),
    mixed.read(),
    chunks.map((chunk) => chunk.toString("hex")),
    piped instanceof Transform,
  ];
}

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  async retrieve() {
    const lines = (await run()).map((value) => JSON.stringify(value));
    return { snippets: [{ ...METADATA, path: "index.mjs", text: `${lines.join("\n")}\n` }] };
  },
};
