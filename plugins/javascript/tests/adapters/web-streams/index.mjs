import { createReadStream } from "node:fs";
import Stream, { Duplex, PassThrough, Readable, Transform, Writable } from "node:stream";
import { buffer, json, text } from "node:stream/consumers";
import { finished, pipeline } from "node:stream/promises";
import * as web from "node:stream/web";

const failure = (promise) =>
  promise.then(
    () => "no failure",
    (error) => error.code ?? error.message,
  );

function streamOf(...chunks) {
  return new web.ReadableStream({
    pull: (controller) => (chunks.length ? controller.enqueue(chunks.shift()) : controller.close()),
  });
}

async function all(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return chunks;
}

async function textStreams() {
  const halves = streamOf(Uint8Array.of(0x61, 0xc3), Uint8Array.of(0xa9, 0xff));
  const strict = new TextDecoderStream("utf-8", { fatal: true });
  return [
    await all(halves.pipeThrough(new TextDecoderStream())),
    await all(streamOf("\ud83d", "\ude00").pipeThrough(new web.TextEncoderStream())),
    await all(new Response("héllo").body.pipeThrough(new web.TextDecoderStream())),
    await failure(all(streamOf(Uint8Array.of(0xff)).pipeThrough(strict))),
    [
      web.ReadableStream === ReadableStream,
      new web.CountQueuingStrategy({ highWaterMark: 2 }).size(),
    ],
  ];
}

async function readables() {
  const broken = new ReadableStream({ pull: (it) => it.error(new Error("web broke")) });
  const breaking = new Readable({ read: () => breaking.destroy(new Error("node broke")) });
  const reason = await new Promise((cancel) => {
    Readable.fromWeb(new ReadableStream({ cancel }))
      .on("error", () => {})
      .destroy(new Error("enough"));
  });

  // Without backpressure, this would never let go.
  const endless = new Readable({ read: () => endless.push(Buffer.alloc(1000, 7)) });
  const reader = Readable.toWeb(endless, { strategy: { highWaterMark: 2 } }).getReader();
  const { value } = await reader.read();
  await new Promise((resolve) => setTimeout(resolve));
  await reader.cancel();
  return [
    await json(Readable.fromWeb(new Response('["é", 1]').body)),
    await all(Readable.fromWeb(streamOf(1, 2), { objectMode: true })),
    await text(Readable.toWeb(createReadStream("input.txt"))),
    await all(Readable.toWeb(Readable.from([1, 2]))),
    [value.constructor.name, value[0], endless.destroyed],
    await failure(text(Readable.fromWeb(broken))),
    await failure(text(Readable.toWeb(breaking))),
    reason.message,
    await failure((async () => Readable.fromWeb({}))()),
  ];
}

async function writables() {
  const seen = [];
  const sink = new WritableStream({
    write: (chunk) => void seen.push(Buffer.from(chunk).toString()),
    close: () => void seen.push("closed"),
  });
  await pipeline(Readable.from(["a", "b"]), Writable.fromWeb(sink));

  const through = new PassThrough();
  const [received] = await Promise.all([
    buffer(through),
    streamOf("c", "d").pipeTo(Writable.toWeb(through)),
  ]);

  const full = new WritableStream({ write: () => Promise.reject(new Error("web full")) });
  const refusing = new Writable({ write: (_, __, done) => done(new Error("node full")) });
  return [
    seen,
    received,
    await failure(pipeline(Readable.from(["a"]), Writable.fromWeb(full))),
    await failure(streamOf("a").pipeTo(Writable.toWeb(refusing))),
  ];
}

async function duplexes() {
  const upper = new Transform({
    transform: (chunk, _, done) => done(null, `${chunk}`.toUpperCase()),
  });
  return [
    await text(streamOf("e", "f").pipeThrough(Duplex.toWeb(upper))),
    await text(Readable.from(["g", "h"]).pipe(Duplex.fromWeb(new TransformStream()))),
    await text(Duplex.from(streamOf("i", "j"))),
  ];
}

async function endings() {
  const stream = streamOf("a");
  const ended = finished(stream);
  const before = Stream.isDisturbed(stream);
  await all(stream);
  const broken = new web.ReadableStream({ pull: (it) => it.error(new Error("broke")) });
  return [
    [before, Stream.isDisturbed(stream), await failure(ended)],
    [await failure(finished(broken)), Stream.isErrored(broken)],
    [Stream.name, new Readable() instanceof Stream, new Stream() instanceof Readable],
  ];
}

async function run() {
  return [
    ...(await textStreams()),
    ...(await readables()),
    ...(await writables()),
    ...(await duplexes()),
    ...(await endings()),
  ];
}

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  async retrieve() {
    return {
      snippets: [{ ...METADATA, path: "index.mjs", text: `${(await run()).join("\n")}\n` }],
    };
  },
};
