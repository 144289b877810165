// What an adapter states of its answer, and how the search reads words and tasks for it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Project } from "./project.mjs";

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };
const FOLLOW_UP = { missing: "lines 2-9 remain", command: "read", target: "a.py:2-9" };

/**
 * The host's answer when an adapter returns a snippet with each of `fields`.
 * @param {object[]} fields
 * @param {unknown} [followUps]
 */
function answer(fields, followUps) {
  const snippets = fields.map((it, at) => ({
    ...METADATA,
    path: `note:${at}`,
    text: `${at}`,
    ...it,
  }));
  const result = JSON.stringify({ snippets, followUps });
  return new Project({ "index.mjs": `export default { retrieve: () => (${result}) };` }).query();
}

/** @param {any[]} snippets */
const factsOf = (snippets) =>
  snippets.map(({ kind, role, holder }) => [kind, role, holder].filter(Boolean).join(" "));

test("facts and follow-ups reach the answer", () => {
  const reference = { kind: "reference", role: "implementation", holder: "Card" };
  const fields = [{ kind: "definition" }, reference, {}, { kind: "runner-up" }];
  const { snippets, followUps, diagnostics } = answer(fields, [FOLLOW_UP]);
  const message = "lines 2-9 remain; go on with `read a.py:2-9`";
  assert.deepEqual(diagnostics, [{ code: "warning", message }]);
  assert.deepEqual(factsOf(snippets), [
    "definition",
    "reference implementation Card",
    "passage",
    "runner-up",
  ]);
  assert.deepEqual(followUps, [FOLLOW_UP]);
});

test("a kind needs no follow-ups beside it", () => {
  assert.deepEqual(factsOf(answer([{ kind: "definition" }]).snippets), ["definition"]);
});

test("an answer without facts is given none", () => {
  assert.deepEqual(factsOf(answer([{}]).snippets), [""]);
  assert.deepEqual(factsOf(answer([{}], []).snippets), [""]);
});

test("an adapter's own `kind` and `role` are left alone", () => {
  for (const fields of [
    [{ kind: "function" }, { role: "user", holder: 7 }],
    [{ kind: "definition" }, { kind: "guide" }],
    [{ kind: "reference" }, { kind: "reference", role: "admin" }],
  ]) {
    const { snippets, diagnostics } = answer(fields);
    assert.deepEqual([factsOf(snippets), diagnostics], [["", ""], []]);
  }
});

/** @type {[fields: object[], followUps: unknown, message: RegExp][]} */
const MISTAKES = [
  [[{ kind: "defn" }], [], /`snippets\[0\].kind` must be one of passage, .*, not "defn"/],
  [
    [
      { kind: "reference", role: "call" },
      { kind: "reference", role: "cal" },
    ],
    undefined,
    /`snippets\[1\].role` must be one of .*, not "cal"/,
  ],
  [[{ role: "call" }], [], /its `kind` must be "reference"/],
  [[{ kind: "reference", role: "call", holder: 7 }], undefined, /holder` must be a string/],
  [
    [],
    [{ ...FOLLOW_UP, command: "grep" }],
    /`followUps\[0\].command` must be one of .*, not "grep"/,
  ],
  [[], [null], /`followUps\[0\].missing` must be a string/],
  [[], "more", /`followUps` must be an array/],
];

for (const [fields, followUps, message] of MISTAKES) {
  test(`a mistake is explained: ${message.source}`, () => {
    const [diagnostic] = answer(fields, followUps).diagnostics;
    assert.equal(diagnostic.code, "plugin-error");
    assert.match(diagnostic.message, message);
  });
}

test("the search splits words and classifies a task", () => {
  const source = `import { search } from "proagent:host";
    export default { retrieve() {
      const text = JSON.stringify([search.words(["the lateFees", ""]), search.classify("Charge.settle()")]);
      return { snippets: [{ path: "note:0", text }] };
    } };`;
  const { snippets } = new Project({ "index.mjs": source }).query();
  const [[words, none], task] = JSON.parse(snippets[0].text);
  assert.deepEqual(words, [
    { text: "the", stem: "the", isFiller: true },
    { text: "late", stem: "late", isFiller: false },
    { text: "fees", stem: "fee", isFiller: false },
  ]);
  assert.deepEqual(none, []);
  assert.deepEqual(task, { name: "Charge.settle", quotation: null, isReport: false });
});
