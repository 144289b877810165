// What an adapter's author is told when it goes wrong, and what is repaired instead.

import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { test } from "node:test";
import { Project } from "./project.mjs";

/** @param {string} body Becomes the second line of the module. */
const retrieving = (body) => `export default { async retrieve(query) {\n${body}\n} };`;

const LIBRARY = {
  "node_modules/lib/index.js": "exports.fail = () => {\nthrow Error('inner');\n};",
};

/** @type {Record<string, [source: string, message: RegExp][]>} */
const CASES = {
  "load-failed": [
    ["\nexport default {,};", /SyntaxError: .*\(index\.mjs:2\)/],
    ["\nimport 'absent';", /Cannot find module 'absent'.*\(index\.mjs:2\)/],
    ["import 'absent';", /installed above the project's root cannot be seen/],
    ["import './absent.js';", /git may ignore it.*`proagent init --allow-read PATH`/],
    [
      "import 'lib' assert { type: 'json' };\nexport default {,};",
      /SyntaxError: .*\(index\.mjs:2\)/,
    ],
    ["\nimport { absent } from 'lib';", /'lib' does not provide .* 'absent' \(index\.mjs:2\)/],
    ["\nthrow new Error('early');", /early \(index\.mjs:2\)/],
    ["export default class {\nconstructor() { null.x; } }", /TypeError: .*\(index\.mjs:2\)/],
    ["export default {};", /no `retrieve\(query\)` method \(index\.mjs\)/],
    ["export const other = 1;", /exports no adapter/],
    ["await new Promise(() => {});", /top-level `await` waits for a promise that can never settle/],
  ],
  "plugin-error": [
    [
      "export default { retrieve() {},\ndiscover() { throw Error('no'); } };",
      /no \(index\.mjs:2\)/,
    ],
    [retrieving("await null; throw new RangeError('a\\nb');"), /RangeError: a \(index\.mjs:2\)/],
    [retrieving("throw 'bare';"), /bare \(index\.mjs\)/],
    [retrieving("(await import('lib')).fail();"), /inner \(index\.mjs:2\)/],
    [retrieving("await (await import('fs/promises')).stat('x');"), /ENOENT.*\(index\.mjs:2\)/],
    [retrieving("const f = () => f() + 1; f();"), /RangeError: .*\(index\.mjs:2\)/],
    [retrieving("await new Promise(() => setTimeout(() => null.x));"), /\(index\.mjs:2\)/],
    [
      retrieving("await new Promise(async () => { throw Error('lost'); });"),
      /lost \(index\.mjs:2\)/,
    ],
    [retrieving("await new Promise(() => {});"), /`retrieve` waits for a promise that can never/],
    [
      retrieving("(await import('fs')).promises.watch();"),
      /`fs\/promises\.watch` is not available/,
    ],
    [retrieving("(await import('fs')).promises.glob();"), /`fs\/promises\.glob` is not available/],
    [retrieving("await import('./node_modules');"), /Directory import/],
    [retrieving("(await import('zlib')).brotliCompressSync('a');"), /with Brotli is not available/],
    [retrieving("process.dlopen();"), /`process\.dlopen` is not available.*loads no addons/],
    [retrieving("performance.timerify();"), /`performance\.timerify` is not available/],
    [retrieving("await crypto.subtle.encrypt();"), /`crypto\.subtle\.encrypt` is not available/],
    [
      retrieving("await crypto.subtle.importKey('raw', new Uint8Array(16), 'AES-GCM', true, []);"),
      /`crypto\.subtle\.importKey` with AES-GCM is not available/,
    ],
    [
      retrieving("(await import('crypto')).createSign('sha256');"),
      /`crypto\.createSign` is not available/,
    ],
    [retrieving("return [];"), /must return `\{ snippets: \[\.\.\.\] \}`, not an array/],
    [retrieving("return { snippets: [{ text: 1 }] };"), /`snippets\[0\]\.text` must be a string/],
  ],
  "memory-limit": [
    [retrieving("const all = []; for (;;) all.push(new Uint8Array(1 << 24));"), /--max-memory/],
  ],
};

for (const [code, cases] of Object.entries(CASES)) {
  for (const [source, message] of cases) {
    test(`${code}: ${message.source}`, () => {
      const { snippets, diagnostics } = new Project({ ...LIBRARY, "index.mjs": source }).query();
      assert.deepEqual(snippets, []);
      assert.equal(diagnostics[0].code, code);
      assert.match(diagnostics[0].message, message);
    });
  }
}

test("a member that is missing from a class or a global is refused by its name", () => {
  const members = [
    "Intl.supportedValuesOf",
    "URL.createObjectURL",
    "crypto.subtle.deriveKey",
    "stream.duplexPair",
  ];
  const source = retrieving(`const stream = await import("stream"), messages = [];
    for (const call of [${members.map((name) => `async () => ${name}()`)}]) {
      messages.push(await call().catch((error) => error.message.split("\`")[1]));
    }
    return { snippets: [{ path: "a:b", text: messages.join() }] };`);
  assert.equal(new Project({ "index.mjs": source }).query().snippets[0].text, members.join());
});

test("a refused write says where and when writing works", () => {
  for (const file of ["/workspace/out", "/cache/out"]) {
    const source = retrieving(`(await import("fs")).writeFileSync("${file}", "");`);
    const { diagnostics } = new Project({ "index.mjs": source }).query();
    const failure = diagnostics.find(({ code }) => code === "plugin-error");
    assert.match(failure.message, /EROFS.*only \/cache \(`os\.tmpdir\(\)`\).*only in `discover`/);
  }
});

test("a loop of links gives ELOOP", () => {
  const project = new Project({
    "index.mjs": retrieving(`const fs = await import("fs");
      const calls = [fs.readFileSync, fs.statSync, fs.readdirSync, fs.realpathSync, fs.openSync];
      const codes = calls.map((call) => { try { call("a"); } catch (error) { return error.code; } });
      return { snippets: [{ path: "a:b", text: codes.join() }] };`),
  });
  symlinkSync("b", project.path("a"));
  symlinkSync("a", project.path("b"));
  assert.equal(project.query().snippets[0].text, "ELOOP,ELOOP,ELOOP,ELOOP,ELOOP");
});

test("a module's invalid bytes are replaced as in Node, and no encoding is guessed", () => {
  const project = new Project({});
  const source = retrieving("return { snippets: [{ path: 'a:b', text: 'caf\xe9' }] };");
  project.write("index.mjs", Buffer.from(source, "latin1"));
  assert.equal(project.query().snippets[0].text, "caf\ufffd");
});

test("a module whose lines end in CR fails at the right line", () => {
  const source = retrieving("throw Error('no');").replaceAll("\n", "\r");
  assert.match(new Project({ "index.mjs": source }).query().diagnostics[0].message, /index\.mjs:2/);
});

test("a module outside the project is told why it cannot see its sibling", () => {
  const outside = new Project({ "index.mjs": "import './sibling.mjs';", "sibling.mjs": "" });
  const project = new Project({});
  project.entry = outside.entry;
  assert.match(project.query().diagnostics[0].message, /sibling\.mjs.*only if a `package\.json`/);
});

test("a failure in an installed adapter is placed in its own package", () => {
  const store = "node_modules/.pnpm/x@1/node_modules";
  const project = new Project({
    [`${store}/x/package.json`]: '{ "name": "x" }',
    [`${store}/x/index.mjs`]: retrieving("(await import('lib')).fail();"),
    [`${store}/lib/index.js`]: LIBRARY["node_modules/lib/index.js"],
  });
  project.entry = project.path(`${store}/x/index.mjs`);
  const { framework, diagnostics } = project.query();
  assert.equal(framework, "x");
  assert.match(diagnostics[0].message, /inner \(.*\/node_modules\/x\/index\.mjs:2\)/);
});

test("a sloppy snippet is repaired with a notice", () => {
  const source = retrieving("return { snippets: [{ path: 'a:b', text: 'x\\ud800' }] };");
  const { snippets, diagnostics } = new Project({ "index.mjs": source }).query();
  assert.equal(snippets[0].text, "x\ufffd");
  assert.equal(diagnostics[0].code, "invalid-output");
});

test("an adapter with no name takes its package's", () => {
  const source = retrieving("return { snippets: [] };");
  const project = new Project({ "index.mjs": source, "package.json": '{ "name": "packaged" }' });
  assert.equal(project.query().framework, "packaged");
});

test("a capability goes to its own method, or else to `retrieve`", () => {
  const project = new Project({
    "index.mjs": `const answer = (text) => ({ snippets: [{ path: "a:b", text }] });
      export default {
        capabilities: ["architecture", "dependencies"],
        architecture: (...args) => answer("own " + args.length),
        retrieve: (query) => answer(query.capability),
      };`,
  });
  assert.equal(project.query("--capability", "architecture").snippets[0].text, "own 0");
  assert.equal(project.query("--capability", "dependencies").snippets[0].text, "dependencies");
});
