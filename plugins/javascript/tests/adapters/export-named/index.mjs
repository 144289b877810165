const word = await new Promise((resolve) => setTimeout(resolve, 1, "named"));

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export const framework = {
  retrieve: ({ task }) => ({
    snippets: [{ ...METADATA, path: "index.mjs", text: `${word} ${task}\n` }],
  }),
};
