// State is reused while nothing that it depends on changes, and never afterwards.

import assert from "node:assert/strict";
import { readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Project, storedFiles } from "./project.mjs";

/**
 * Makes a project whose adapter computes `expression` in a slow `discover`.
 * @param {string} expression
 * @param {Record<string, string>} [files]
 */
function computing(expression, files = {}) {
  return new Project({
    "docs/a.md": "one",
    ...files,
    "index.mjs": `import fs from "node:fs";
      import { files, search, syntax } from "proagent:host";
      export default {
        async discover() {
          this.state = { value: ${expression}, builtAt: Date.now() };
          await new Promise((resolve) => setTimeout(resolve, 50));
        },
        retrieve() {
          return { snippets: [{ path: "state:all", text: JSON.stringify(this.state) }] };
        },
      };`,
  });
}

/** @param {Project} project */
function state(project) {
  const { snippets, diagnostics } = project.query();
  assert.ok(snippets.length, JSON.stringify(diagnostics));
  return JSON.parse(snippets[0].text);
}

const READ = 'fs.readFileSync("docs/a.md", "utf8")';

/** @type {[expression: string, file: string, before: unknown, after: unknown][]} */
const DEPENDENCIES = [
  [READ, "docs/a.md", "one", "other"],
  ['fs.readFileSync(fs.openSync("docs/a.md"), "utf8")', "docs/a.md", "one", "other"],
  ['fs.readdirSync("docs").length', "docs/b.md", 1, 2],
  ['fs.statSync("docs/a.md").size', "docs/a.md", 3, 5],
  ['fs.existsSync("docs/b.md")', "docs/b.md", false, true],
  ['files.text("docs/a.md")', "docs/a.md", "one", "other"],
  ['files.list({ scopes: ["docs"] }).length', "docs/b.md", 1, 2],
  ['search.find("other", { scopes: ["docs"] }).length', "docs/b.md", 0, 1],
  ['search.quotes("other", { scopes: ["docs"] }).length', "docs/b.md", 0, 1],
  ['syntax.outline("docs/b.py").language', "docs/b.py", null, "python"],
  ['syntax.references("other", { scopes: ["docs"] }).files.length', "docs/b.py", 0, 1],
  [
    'await import("./late.mjs").catch((error) => error.name)',
    "late.mjs",
    "Error",
    "ReferenceError",
  ],
];

for (const [expression, file, before, after] of DEPENDENCIES) {
  test(`depends on ${expression}`, () => {
    const project = computing(expression);
    const first = state(project);
    assert.equal(first.value, before);
    project.write("unrelated.md", "text");
    if (!expression.startsWith("search")) assert.deepEqual(state(project), first);
    project.write(file, "other");
    const second = state(project);
    assert.equal(second.value, after);
    assert.deepEqual(state(project), second);
  });
}

test("an edit that keeps the size and the time is noticed, and a mere touch is not", async () => {
  const project = computing(READ);
  /** @param {string} text */
  const edit = (text) => {
    project.write("docs/a.md", text);
    utimesSync(project.path("docs/a.md"), 1e9, 1e9);
  };
  edit("one");
  state(project);
  edit("two");
  const second = state(project);
  assert.equal(second.value, "two");
  edit("two");
  // Long enough for the runtime to trust the timestamps.
  await sleep(2200);
  assert.deepEqual(state(project), second);
  edit("six");
  assert.equal(state(project).value, "six");
});

test("the adapter's own cache outlives a change of data, but not of code", () => {
  const count = 'fs.appendFileSync("/cache/runs", "x") ?? fs.statSync("/cache/runs").size';
  const project = computing(`[${count}, ${READ}, (await import("./lib.mjs")).default]`, {
    "lib.mjs": "export default 1;",
  });
  assert.deepEqual(state(project).value, [1, "one", 1]);
  project.write("docs/a.md", "two");
  assert.deepEqual(state(project).value, [2, "two", 1]);
  project.write("lib.mjs", "export default 2;");
  assert.deepEqual(state(project).value, [1, "two", 2]);
});

/** @type {Record<string, (file: string) => void>} */
const DAMAGE = {
  "a flipped bit": (file) => {
    const bytes = readFileSync(file);
    bytes[bytes.length >> 1] ^= 1;
    writeFileSync(file, bytes);
  },
  truncation: (file) => writeFileSync(file, readFileSync(file).subarray(0, 20)),
  removal: (file) => rmSync(file),
};

for (const [damage, inflict] of Object.entries(DAMAGE)) {
  test(`a snapshot is rebuilt after ${damage}`, () => {
    const project = computing(READ);
    let previous = state(project);
    for (const name of ["image", "state"]) {
      storedFiles(name).forEach(inflict);
      const rebuilt = state(project);
      assert.equal(rebuilt.value, "one");
      assert.ok(rebuilt.builtAt > previous.builtAt);
      previous = rebuilt;
    }
    storedFiles("description").forEach(inflict);
    assert.equal(state(project).value, "one");
  });
}

test("open files, timers, the clock and random numbers carry on after a restore", () => {
  const project = new Project({
    "a.md": "text",
    "index.mjs": `import fs from "node:fs";
      export default {
        async discover() {
          this.fd = fs.openSync("a.md");
          await new Promise((resolve) => setTimeout(resolve, 200));
          this.pending = new Promise((resolve) => setTimeout(resolve, 5, "fired"));
          this.builtAt = Date.now();
        },
        async retrieve() {
          const text = fs.readFileSync(this.fd, "utf8");
          const value = [text, await this.pending, performance.now() >= 200];
          const state = { value, builtAt: this.builtAt, random: Math.random() };
          return { snippets: [{ path: "state:all", text: JSON.stringify(state) }] };
        },
      };`,
  });
  const first = state(project);
  assert.deepEqual(first.value, ["text", "fired", true]);
  assert.deepEqual(state(project), first);
});
