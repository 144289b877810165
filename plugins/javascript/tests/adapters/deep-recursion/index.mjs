const DEPTH = 200_000;

function nested(wrap) {
  let value = [];
  for (let level = 0; level < DEPTH; level++) value = wrap(value);
  return value;
}

/** Engines differ in what they can finish and in what they throw. Each must carry on. */
function survives(action) {
  try {
    action();
    return true;
  } catch (error) {
    return error instanceof RangeError || error instanceof SyntaxError;
  }
}

function run() {
  const count = (n) => (n ? 1 + count(n - 1) : 0);
  let overflow;
  try {
    count(Infinity);
  } catch (error) {
    overflow = error.name;
  }
  const getter = {
    get self() {
      return this.self;
    },
  };
  const mapped = () => [0].map(mapped);
  const replaced = () => "a".replace(/a/, replaced);
  const sorted = () => [1, 2].sort(sorted);
  const stringified = () => JSON.stringify([{ toJSON: stringified }]);
  function* delegate() {
    yield* delegate();
  }
  const cases = {
    getter: () => getter.self,
    map: mapped,
    replace: replaced,
    sort: sorted,
    generator: () => delegate().next(),
    "JSON.parse": () => JSON.parse("[".repeat(DEPTH) + "]".repeat(DEPTH)),
    "JSON.stringify": stringified,
    flat: () => nested((value) => [value]).flat(Infinity),
    toString: () => `${nested((value) => [value])}`,
    proxy: () => nested((value) => new Proxy(value, {})).length,
    parser: () => new Function(`return ${"(".repeat(DEPTH)}1${")".repeat(DEPTH)}`),
    blocks: () => new Function("{".repeat(DEPTH) + "}".repeat(DEPTH)),
    regex: () => new RegExp("(?:".repeat(DEPTH) + ")".repeat(DEPTH)),
  };
  return [
    `${count(2500)} frames, then ${overflow}`,
    ...Object.entries(cases).map(([name, action]) => `${name} ${survives(action)}`),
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
