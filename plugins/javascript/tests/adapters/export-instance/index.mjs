const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

// Only `retrieve` is required, and it may be synchronous.
export default {
  word: "instance",
  retrieve({ task }) {
    return { snippets: [{ ...METADATA, path: "index.mjs", text: `${this.word} ${task}\n` }] };
  },
};
