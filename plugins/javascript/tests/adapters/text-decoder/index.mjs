function attempt(action) {
  try {
    return action();
  } catch (error) {
    return error.code;
  }
}

/** Gives the decoder one byte at a time. */
function decode(label, hex, options) {
  const decoder = new TextDecoder(label, options);
  const parts = Array.from(Buffer.from(hex, "hex"), (byte) =>
    decoder.decode(Uint8Array.of(byte), { stream: true }),
  );
  return `${decoder.encoding} ${escape(parts.join("") + decoder.decode())}`;
}

async function run() {
  const reused = new TextDecoder();
  return [
    decode("latin1", "636166e9"),
    decode(" Shift_JIS ", "93fa967b"),
    decode("windows-1251", "e4e0"),
    decode("utf-16be", "feffd83dde00"),
    decode("utf8", "efbbbf61e282"),
    decode("utf8", "efbbbf61", { ignoreBOM: true }),
    attempt(() => decode("utf8", "61e282", { fatal: true })),
    attempt(() => decode("klingon", "")),
    [1, 2].map(() => reused.decode(Buffer.from("\ufeffa"))),
    await new Response(Buffer.from("\ufeff[1]")).json(),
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
