// The real TypeScript compiler and bundler, which this package has for its own build.

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { Project } from "./project.mjs";

test("a module that imports the compiler loads on an empty cache", () => {
  const project = new Project({
    "index.mjs": `import ts from "typescript";
      const text = ts.transpile("let a: number = 1").trim();
      export default { retrieve: () => ({ snippets: [{ path: "a:b", text }] }) };`,
  });
  const compiler = createRequire(import.meta.url).resolve("typescript");
  cpSync(compiler, project.path("node_modules/typescript/index.js"));
  assert.equal(project.query("--cold").snippets[0]?.text, "var a = 1;");
});

for (const sourcemap of /** @type {const} */ (["linked", "inline"])) {
  test(`a minified bundle fails at its source's line, by a map that is ${sourcemap}`, () => {
    const project = new Project({
      "src/index.ts": "import { fail } from './fail';\nexport default { retrieve: () => fail(1) };",
      "src/fail.ts": "export function fail(n: number) {\n\n  throw new Error(`no ${n}`);\n}",
    });
    project.entry = project.path("dist/index.mjs");
    const files = { entryPoints: [project.path("src/index.ts")], outfile: project.entry };
    buildSync({ ...files, bundle: true, minify: true, format: "esm", sourcemap });
    assert.match(project.query().diagnostics[0].message, /no 1 \(src\/fail\.ts:3\)/);
  });
}

/** @param {string} name */
const noting = (name) => `(globalThis.ran ??= []).push("${name}");
  export const value = 1; export class Class {} export interface Type {} export default 1;`;

/**
 * The modules that have run once `imports` are done, in order.
 * @param {string} imports
 * @param {Record<string, string>} [files]
 */
function modulesRunBy(imports, files) {
  const project = new Project({
    "index.ts": `${imports}
      export default { retrieve: () => ({ snippets: [{ path: "a:b", text: "ran " + (globalThis.ran ?? []) }] }) };`,
    ...Object.fromEntries([..."abcdef"].map((name) => [`${name}.ts`, noting(name)])),
    ...files,
  });
  project.entry = project.path("index.ts");
  const { snippets, diagnostics } = project.query();
  return snippets[0]?.text ?? diagnostics[0].message;
}

test("an import that is not used still runs, in its place, unless it is `import type`", () => {
  const imports = `import { value } from "./a.ts"; import used from "./b.ts"; used;
    import * as all from "./c.ts"; import { type Type } from "./d.ts";
    import type { Class } from "./e.ts"; export { type Type as Other } from "./f.ts";`;
  assert.equal(modulesRunBy(imports), "ran a,b,c,d,f");
});

test("an import of unmarked types runs only under `verbatimModuleSyntax`", () => {
  const imports = `import { Class, Type } from "./a.ts"; let x: Class | Type;`;
  const config = JSON.stringify({ compilerOptions: { verbatimModuleSyntax: true } });
  assert.equal(modulesRunBy(imports), "ran ");
  assert.equal(modulesRunBy(imports, { "tsconfig.json": config }), "ran a");
});

test("types may come from where there is no code, or round a cycle, without `import type`", () => {
  const imports = `import { Query, Unused } from "proagent:adapter"; let query: Query;
    import { type Shape } from "./shapes"; import { Other } from "./shapes.d.ts";
    import { type Absent } from "not-installed"; import { Base } from "./base"; new Base();`;
  const files = {
    "shapes.d.ts": "export interface Shape {} export const Other: number;",
    "base.ts": `import { Child } from "./child"; export class Base { child?: Child } ${noting("base")}`,
    "child.ts": `import { Base } from "./base"; export class Child extends Base {}`,
  };
  assert.equal(modulesRunBy(imports, files), "ran base");
});
