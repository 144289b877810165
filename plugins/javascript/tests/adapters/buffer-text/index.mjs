import { Buffer, isUtf8 } from "node:buffer";

const ENCODINGS = ["utf8", "hex", "base64", "base64url", "latin1", "utf16le"];

function run() {
  const text = "aé€😀?>";
  const bytes = Buffer.from(text);
  const streaming = new TextDecoder();
  const target = new Uint8Array(7);
  const original = {
    date: new Date(5),
    map: new Map([[1, { deep: true }]]),
    bytes: Uint8Array.of(1),
  };
  original.self = original;
  const copy = structuredClone(original);
  let fatal;
  try {
    new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.of(0xff));
  } catch (error) {
    fatal = error.code;
  }
  return [
    ...ENCODINGS.map((name) => [
      escape(bytes.toString(name)),
      Buffer.from(bytes.toString(name), name).length,
    ]),
    [Buffer.byteLength(text), bytes.subarray(0, 4).toString(), bytes.toString("utf8", 1, 3)],
    [Buffer.from("a\ud800b").toString("hex"), isUtf8(bytes), isUtf8(bytes.subarray(2))],
    [Buffer.concat([bytes, bytes]).indexOf("€", 4), bytes.readUInt16BE(1), Buffer.from("\ufeff")],
    [...bytes].map((byte) => streaming.decode(Uint8Array.of(byte), { stream: true })),
    [new TextDecoder().decode(Buffer.from("\ufeffmark")), fatal],
    new TextDecoder("utf-16le").decode(Buffer.from(text, "utf16le")),
    new TextDecoder("latin1").decode(Uint8Array.of(0x41, 0xe9)),
    [new TextEncoder().encodeInto(text, target), [...target], new TextEncoder().encode("é").length],
    [copy.self === copy, copy.map.get(1) !== original.map.get(1), copy.date, [...copy.bytes]],
  ].map((value) => JSON.stringify(value));
}

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  async retrieve() {
    return {
      snippets: [{ ...METADATA, path: "index.mjs", text: `${(await run()).join("\n")}\n` }],
    };
  },
};
