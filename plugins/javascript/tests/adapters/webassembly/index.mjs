async function failure(action) {
  try {
    await action();
    return "no failure";
  } catch (error) {
    return error.code ?? error.name;
  }
}

const section = (id, ...bytes) => [id, bytes.length, ...bytes];
const name = (text) => [text.length, ...Buffer.from(text)];

/** Imports `env.note`, and exports a memory and `add`, which passes a sum to `note` and returns it. */
const MODULE = Uint8Array.of(
  ...[0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
  ...section(1, 2, 0x60, 1, 0x7f, 1, 0x7f, 0x60, 2, 0x7f, 0x7f, 1, 0x7f),
  ...section(2, 1, ...name("env"), ...name("note"), 0, 0),
  ...section(3, 1, 1),
  ...section(5, 1, 0, 1),
  ...section(7, 2, ...name("add"), 0, 1, ...name("memory"), 2, 0),
  ...section(10, 1, 9, 0, 0x20, 0, 0x20, 1, 0x6a, 0x10, 0, 0x0b),
);

async function run() {
  const notes = [];
  const note = (sum) => (notes.push(sum), sum);
  const { module, instance } = await WebAssembly.instantiate(MODULE, { env: { note } });
  const { add, memory } = instance.exports;
  const before = memory.buffer;
  memory.grow(1);
  return [
    [add(2, 3), add(2 ** 31 - 1, 1), notes],
    [before.byteLength, memory.buffer.byteLength],
    WebAssembly.Module.imports(module),
    WebAssembly.Module.exports(module),
    [MODULE, MODULE.subarray(0, -3), new Uint8Array(8)].map((it) => WebAssembly.validate(it)),
    await failure(() => WebAssembly.compile(new Uint8Array(8))),
  ];
}

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  async retrieve() {
    const lines = (await run()).map((result) => JSON.stringify(result));
    return { snippets: [{ ...METADATA, path: "index.mjs", text: `${lines.join("\n")}\n` }] };
  },
};
