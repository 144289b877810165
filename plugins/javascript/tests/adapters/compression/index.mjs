import { once } from "node:events";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import zlib from "node:zlib";

async function failure(action) {
  try {
    await action();
    return "no failure";
  } catch (error) {
    return error.code ?? error.name;
  }
}

const LONG = "walrus é ".repeat(30_000);

/** What Node makes of "walrus walrus walrus". */
const NODES = {
  gunzip: "H4sIAAAAAAAAAytPzCkqLVYoR6YADi0dLRQAAAA=",
  inflate: "eJwrT8wpKi1WKEemAFTgCBs=",
  inflateRaw: "K0/MKSotVihHpgA=",
  brotliDecompress: "GxMA+I1Utb8OY5u7kyBydRFPJPDYAQ==",
};

const byteByByte = (bytes) => Readable.from(Array.from(bytes, (byte) => Buffer.of(byte)));

async function decompression() {
  const results = [];
  for (const [name, encoded] of Object.entries(NODES)) {
    const bytes = Buffer.from(encoded, "base64");
    const create = zlib[`create${name[0].toUpperCase()}${name.slice(1)}`];
    results.push([
      name,
      `${zlib[`${name}Sync`](bytes)}`,
      `${await promisify(zlib[name])(bytes)}`,
      await text(byteByByte(bytes).pipe(create())),
      await failure(() => zlib[`${name}Sync`](bytes.subarray(0, -2))),
    ]);
  }
  return results;
}

async function flushing() {
  const [gzip, gunzip] = [zlib.createGzip(), zlib.createGunzip()];
  gzip.pipe(gunzip);
  gzip.write("before the end");
  gzip.flush();
  return `${await once(gunzip, "data")}`;
}

async function webStreams(format) {
  const stream = new Blob([LONG]).stream().pipeThrough(new CompressionStream(format));
  return (await text(stream.pipeThrough(new DecompressionStream(format)))) === LONG;
}

async function run() {
  const packed = zlib.gzipSync(LONG);
  const lenient = { finishFlush: zlib.constants.Z_SYNC_FLUSH };
  const members = [zlib.gzipSync("one "), zlib.gzipSync("two"), Buffer.alloc(4)];
  return [
    ...(await decompression()),
    [packed.length < 2000, `${zlib.gunzipSync(packed)}` === LONG],
    zlib.deflateSync(LONG, { level: 0 }).length > LONG.length,
    [packed, zlib.deflateSync(LONG)].map((bytes) => `${zlib.unzipSync(bytes)}` === LONG),
    `${zlib.gunzipSync(Buffer.concat(members))}`,
    `${zlib.gunzipSync(zlib.gzipSync("cut short").subarray(0, -8), lenient)}`,
    await text(Readable.from([]).pipe(zlib.createUnzip(lenient))),
    await failure(() => zlib.gunzipSync("this is not compressed")),
    await failure(() => text(Readable.from(["neither is this"]).pipe(zlib.createInflate()))),
    await failure(() => zlib.gunzipSync(packed, { maxOutputLength: 100 })),
    await flushing(),
    await Promise.all(["gzip", "deflate", "deflate-raw"].map(webStreams)),
    await failure(() => new CompressionStream("zip")),
    [
      zlib.crc32("rus", zlib.crc32("wal")),
      zlib.Z_SYNC_FLUSH,
      zlib.createGzip() instanceof zlib.Gzip,
    ],
  ];
}

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  async retrieve() {
    const lines = (await run()).map((result) => JSON.stringify(result));
    return { snippets: [{ ...METADATA, path: "index.mjs", text: `${lines.join("\n")}\n` }] };
  },
};
