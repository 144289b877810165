import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

function run() {
  const lines = [require("./year.cjs")("in 1999")];
  /(b)(x)?(c)/.exec("abcd").fill("changed");
  lines.push(
    [RegExp.$1, RegExp.$2, RegExp.$3, RegExp.$9, RegExp.lastMatch, RegExp.lastParen],
    [RegExp.leftContext, RegExp.rightContext, RegExp.input, RegExp["$&"], RegExp["$'"]],
  );
  lines.push([/(z)/.test("a failure changes nothing"), RegExp.$1]);
  lines.push(["a1b2".replace(/(\d)/g, "-"), RegExp.$1, "c3d4".match(/(\d)/g), RegExp.$1]);
  lines.push(["e5".search(/(\d)/), RegExp.$1, "f6g".split(/(\d)/), RegExp.$1]);
  /(own)/.test("own");
  lines.push([Buffer.from("QQ==", "base64").length, RegExp.$1]);
  RegExp.input = "set";
  return [...lines, [RegExp.$_, RegExp.lastMatch]];
}

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  async retrieve() {
    const lines = (await run()).map((value) => JSON.stringify(value));
    return { snippets: [{ ...METADATA, path: "index.mjs", text: `${lines.join("\n")}\n` }] };
  },
};
