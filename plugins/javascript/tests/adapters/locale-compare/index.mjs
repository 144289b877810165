const WORDS =
  "b A a B é e E f Z ä z _x -x x10 x9 x1 10 9 a-b ab a_b a.b a/b ß ss st я Ω 中 😀".split(" ");

function run() {
  const sorted = (...args) => [...WORDS].sort((a, b) => a.localeCompare(b, ...args)).join(" ");
  return [
    sorted(),
    sorted("de"),
    sorted("en", { numeric: true }),
    sorted("en-u-kn"),
    sorted("en", { caseFirst: "upper" }),
    sorted("en", { ignorePunctuation: true }),
    ...["base", "accent", "case"].map((sensitivity) => sorted("en", { sensitivity })),
    [...WORDS].sort(new Intl.Collator("en", { numeric: true }).compare).join(" "),
    [
      "e\u0301".localeCompare("é"),
      "a".localeCompare("B"),
      "b".localeCompare(""),
      "1".localeCompare(1),
    ],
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
