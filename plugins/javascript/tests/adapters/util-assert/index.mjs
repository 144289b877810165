import assert from "node:assert";
import strict from "node:assert/strict";
import util, { format, inspect, promisify, types } from "node:util";

function failure(action) {
  try {
    return action() ?? "passed";
  } catch (error) {
    return error.code;
  }
}

async function run() {
  const cycle = { list: [1, "two", 3n], map: new Map([["key", new Set([Symbol("s")])]]) };
  cycle.self = cycle;
  const captured = new RangeError("captured");
  Error.captureStackTrace(captured);
  function Parent() {}
  function Child() {}
  util.inherits(Child, Parent);
  return [
    format("%s is %d, %j and %o", "x", 4.5, { a: 1 }, null, "extra"),
    inspect(cycle),
    inspect([new Date(0), /a/g, class Named {}, Buffer.from("hi"), new Uint8Array(2)]),
    inspect({ [inspect.custom]: () => "custom" }),
    inspect(new TypeError("plain")).split("\n")[0],
    captured.stack.split("\n")[0],
    await promisify((value, done) => done(null, value * 2))(21),
    await promisify(setTimeout)(1, "waited"),
    [
      types.isRegExp(/a/),
      types.isPromise({}),
      types.isMap(new Map()),
      new Child() instanceof Parent,
    ],
    [util.isDeepStrictEqual({ a: [1] }, { a: [1] }), util.isDeepStrictEqual({ a: 1 }, { a: "1" })],
    util.stripVTControlCharacters("\u001b[31mred\u001b[0m"),
    failure(() => assert.equal(1, "1")),
    failure(() => strict.equal(1, "1")),
    failure(() => assert.deepStrictEqual(new Set([1]), new Set([2]))),
    failure(() => assert(false)),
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
