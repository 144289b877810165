// What an adapter's author is told when it goes wrong, and what is repaired instead.

import assert from "node:assert/strict";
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
