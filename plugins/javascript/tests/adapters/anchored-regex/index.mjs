// Some of these are anchored, and some only look so.
const PATTERNS = String.raw`^a ^a|^b ^a|b (?:^a|^b) (^a|b) (^a)?b (^a)*b (^a){0}b (?!^a)b ^[|]|^\| ^[(]|b ^\(|b ^(a|b) [^a]`;
const INPUTS = ["ab", "cb", "c\nab", "|"];

function behaviour(pattern, flags) {
  return INPUTS.map((input) => {
    const regex = new RegExp(pattern, flags);
    regex.lastIndex = 1;
    const index = regex.exec(input)?.index;
    return [regex.flags, index, regex.lastIndex, input.replace(regex, "_"), input.split(regex)];
  });
}

/** If each failed match scanned the rest of the text, this would run out of fuel. */
function lex() {
  const text = "word 12 ".repeat(250_000);
  const rules = [/^#+/, /^`|^~/i, /(?:^<|^>)/, /^\d+/, /^[a-z]+/, /^ /];
  let tokens = 0;
  for (let at = 0; at < 20_000; tokens++) {
    const rest = text.slice(at);
    at += rules.map((rule) => rule.exec(rest)).find(Boolean)[0].length;
  }
  return tokens;
}

function run() {
  const results = PATTERNS.split(" ").flatMap((pattern) =>
    ["", "g", "m", "y"].map((flags) => `/${pattern}/ ${JSON.stringify(behaviour(pattern, flags))}`),
  );
  return [...results, `${lex()} tokens`];
}

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  async retrieve() {
    return {
      snippets: [{ ...METADATA, path: "index.mjs", text: `${(await run()).join("\n")}\n` }],
    };
  },
};
