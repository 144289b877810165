// The test host, as an adapter's author uses it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { filesOf } from "../../../sdk/js/testing/files.mjs";
import { TestHost, definition } from "../../../sdk/js/testing/index.mjs";
import { Project } from "./project.mjs";

const FILES = {
  "bill.py": "\ufeffclass Charge:\r\n    def settle(self):\r\n        pass\r\n",
  "shop/pay.py": "# Charge must settle\ncharge.settle()\n",
  "logo.png": "\0\0\0",
};
const DECODINGS = [
  ["\xff\xfe\xe9\0\r\0\n\0", "é\n"],
  ["\xfe\xff\0\xe9\0\r\0\n", "é\n"],
  ["caf\xe9\n", "caf\ufffd\n"],
  ["a\rb\r", "a\nb\n"],
  ["a\rb\rc\n", "a\nb\nc\n"],
  ["a\rb\r\n", "a\rb\n"],
];
const settle = definition("bill.py", "Charge.settle", "method", [2, 3]);
const outlines = [{ path: "bill.py", language: "python", definitions: [settle] }];

/**
 * What `expression` comes to in an adapter's `retrieve`.
 * @param {string} expression
 * @param {ConstructorParameters<typeof TestHost>[1]} [supplied]
 */
async function evaluate(expression, supplied) {
  const adapter = new Project({
    "index.mjs": `import { files, history, search, settings, syntax } from "proagent:host";
      export default { retrieve: async () => ({ snippets: [${expression}] }) };`,
  });
  const host = new TestHost(new Project(FILES).root, supplied);
  return (await host.ask(pathToFileURL(adapter.entry), { task: "run" })).snippets[0];
}

test("files are listed and decoded as the host does it", async () => {
  const paths = "files.page({ after: 'bill.py' }).map((it) => it.path)";
  assert.deepEqual(await evaluate(paths), ["logo.png", "shop/pay.py"]);
  assert.equal(await evaluate("files.text('bill.py').slice(0, 15)"), "class Charge:\n ");
  await assert.rejects(evaluate("files.text('logo.png')"), /binary/);
});

test("a file's text is decoded by the host's rules", () => {
  const project = new Project({});
  for (const [bytes, text] of DECODINGS) {
    project.write("a.txt", Buffer.from(bytes, "latin1"));
    assert.equal(filesOf(project.root).text("a.txt"), text);
  }
});

test("quotes and citations come from the files", async () => {
  const quotes = "search.quotes('settle').map((it) => `${it.path}:${it.first}`)";
  assert.deepEqual(await evaluate(quotes), ["bill.py:2", "shop/pay.py:1", "shop/pay.py:2"]);
  assert.equal(await evaluate("search.citations('at /srv/shop/pay.py:2')[0].path"), "shop/pay.py");
  assert.deepEqual(await evaluate("search.purposes(['bill.py', 'logo.png'])"), ["source", "other"]);
});

test("a text is split into words, and a task is classified", async () => {
  const [words, none] = /** @type {any} */ (await evaluate("search.words(['the lateFees', ''])"));
  assert.deepEqual(words, [
    { text: "the", stem: "the", isFiller: true },
    { text: "late", stem: "late", isFiller: false },
    { text: "fees", stem: "fee", isFiller: false },
  ]);
  assert.deepEqual(none, []);
  const tasks = ["Charge.settle()", '"card declined"', '"a" or "b"', "word ".repeat(31)];
  assert.deepEqual(await evaluate(`${JSON.stringify(tasks)}.map(search.classify)`), [
    { name: "Charge.settle", quotation: null, isReport: false },
    { name: null, quotation: "card declined", isReport: false },
    { name: null, quotation: null, isReport: false },
    { name: null, quotation: null, isReport: true },
  ]);
});

test("syntax is worked out from the supplied outlines", async () => {
  const roles = "syntax.references('Charge.settle').references.map((it) => it.role)";
  assert.deepEqual(await evaluate(roles, { outlines }), ["definition", "call"]);
  const signature = "syntax.definitions('Charge::settle')[0].signature";
  assert.equal(await evaluate(signature, { outlines }), "    def settle(self):");
  const place = { path: "shop/pay.py", line: 1, text: "settle()", holder: null, isTest: false };
  /** @type {import("proagent:host").Link} */
  const call = { ...place, role: "call", tie: "resolved", confidence: 1 };
  /** @type {{ links: Record<string, import("proagent:host").Link[]> }} */
  const relations = { links: { settle: [call, { ...call, role: "string" }] } };
  const linked = "syntax.links(['settle']).map((it) => [it.links.length, it.counts.length])";
  assert.deepEqual(await evaluate(linked, { outlines, relations }), [[1, 2]]);
  assert.equal(await evaluate("syntax.landmarks()[0].users", { outlines }), 1);
  const dependencies = { "shop/pay.py": [{ path: "bill.py", line: 2, names: ["settle"] }] };
  const named = "syntax.dependencies(['shop/pay.py'], { byName: true })[0].dependencies[0].path";
  assert.equal(await evaluate(named, { dependencies }), "bill.py");
  assert.equal(await evaluate("syntax.users(['bill.py']).files[0].line", { dependencies }), 2);
  assert.deepEqual(await evaluate("syntax.definingFiles('Settle')", { outlines }), ["bill.py"]);
  assert.deepEqual(await evaluate("syntax.similarNames('SETT')", { outlines }), ["settle"]);
  assert.equal(await evaluate("syntax.outline('shop/pay.py').language", { outlines }), null);
});

test("the history and the settings are those that were supplied", async () => {
  const commit = (/** @type {string} */ id, /** @type {string} */ message) => {
    return { id, time: 0, message, paths: ["bill.py"] };
  };
  const commits = [commit("b", "Tidy"), commit("a", "Settle once")];
  assert.equal(await evaluate("history.find('settle twice')[0].commit.id", { commits }), "a");
  assert.equal(await evaluate("history.log({ scopes: ['shop'] }).length", { commits }), 0);
  assert.equal(await evaluate("settings.team", { settings: { team: "tusk" } }), "tusk");
});

test("a request goes to the stand-in server, or is refused", async () => {
  const fetching = "await (await fetch('https://wiki.invalid/a')).text()";
  const server = (/** @type {Request} */ request) => new Response(request.url);
  assert.equal(await evaluate(fetching, { server }), "https://wiki.invalid/a");
  await assert.rejects(evaluate(fetching), /has no server/);
});
