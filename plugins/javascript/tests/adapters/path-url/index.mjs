import path from "node:path";
import posix from "node:path/posix";
import querystring from "node:querystring";
import { fileURLToPath, pathToFileURL } from "node:url";

const PATHS = [
  "",
  ".",
  "..",
  "/",
  "a",
  "a/",
  "/a/b.c",
  "/a//b",
  "./a/../..",
  "/a/.b/c..d",
  "/a/b.c/d",
];

function run(root) {
  const url = new URL("../b c/./é?x=1&y=a+b#top", "https://user@EXAMPLE.com:443/a/b/c");
  url.searchParams.append("z", "1&2");
  const file = pathToFileURL("/a b/c#d?%é.md");
  return [
    ...PATHS.map((one) => PATHS.map((other) => path.join(one, other))),
    ...PATHS.map((one) => [path.resolve("/r", one), path.relative("/a", path.resolve("/", one))]),
    ...PATHS.map((one) => [path.dirname(one), path.basename(one), path.extname(one)]),
    [path.parse("/a/b.tar.gz"), path.resolve("x") === `${root}/x`, posix.sep],
    [url.href, url.origin, url.pathname, [...url.searchParams], url instanceof URL],
    [file.href, fileURLToPath(file), URL.canParse("no scheme")],
    [{ ...querystring.parse("a=1&a=2&b=%C3%A9") }, querystring.stringify({ a: [1, 2], b: "é" })],
  ].map((value) => JSON.stringify(value));
}

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  discover([root]) {
    this.root = root;
  },
  async retrieve() {
    return {
      snippets: [
        { ...METADATA, path: "index.mjs", text: `${(await run(this.root)).join("\n")}\n` },
      ],
    };
  },
};
