import EventEmitter, { on, once } from "node:events";
import { Readable, Transform, Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { StringDecoder } from "node:string_decoder";

async function run() {
  const lines = [];
  const emitter = new (class extends EventEmitter {})();
  emitter.once("word", (word) => lines.push(`once ${word}`));
  const first = once(emitter, "word");
  const all = on(emitter, "word");
  for (const word of ["a", "b", "stop"]) emitter.emit("word", word);
  lines.push(`first ${await first}`);
  for await (const [word] of all) {
    if (word === "stop") break;
    lines.push(`on ${word}`);
  }
  lines.push(`listeners ${emitter.listenerCount("word")}`);

  const shout = new Transform({
    transform: (chunk, _, done) => done(null, `${chunk}`.toUpperCase()),
  });
  const sink = new Writable({ write: (chunk, _, done) => done(void lines.push(`${chunk}`)) });
  await pipeline(Readable.from(["one", "two"]), shout, sink);

  const decoder = new StringDecoder();
  lines.push([...Buffer.from("é€")].map((byte) => decoder.write(Buffer.of(byte))).join("|"));

  const controller = new AbortController();
  const signal = AbortSignal.any([controller.signal]);
  signal.addEventListener("abort", (event) => lines.push(`${event.type} ${signal.reason.name}`));
  controller.abort();
  return lines;
}

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  async retrieve() {
    return {
      snippets: [{ ...METADATA, path: "index.mjs", text: `${(await run()).join("\n")}\n` }],
    };
  },
};
