// A running server sees every change that finished before the call. Nothing here waits.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { PROBE, Project, context, frameworks, probeConfig, refusal } from "./support.mjs";

// The coins have one length, so a file's size never gives a change away.
const COINS = ["acorn", "groat", "ducat"];

const source = (coin) => `def settle_invoice():\n    return "${coin}"\n`;

async function coinsFound(client) {
  const found = await context(client, "settle_invoice");
  return COINS.filter((coin) => found.includes(coin));
}

test("an edit, a new file and a deletion are seen", async (t) => {
  const project = new Project({ "tax.py": source("acorn") });
  const client = await project.connect(t);
  assert.deepEqual(await coinsFound(client), ["acorn"]);
  project.write({ "tax.py": source("groat") });
  assert.deepEqual(await coinsFound(client), ["groat"]);
  project.write({ "new/toll.py": source("ducat") });
  assert.deepEqual(await coinsFound(client), ["groat", "ducat"]);
  project.remove("tax.py");
  assert.deepEqual(await coinsFound(client), ["ducat"]);
});

test("a word that an edit adds can be searched for", async (t) => {
  const project = new Project({ "tax.py": source("acorn") });
  const client = await project.connect(t);
  assert.doesNotMatch(await context(client, "groat"), /tax\.py/);
  project.write({ "tax.py": source("groat") });
  assert.match(await context(client, "groat"), /tax\.py/);
});

test("a branch switch is seen, there and back", async (t) => {
  const project = new Project({ "tax.py": source("acorn") });
  project.git("switch", "--create", "side");
  project.write({ "tax.py": source("groat"), "toll.py": source("ducat") });
  project.commit();
  const client = await project.connect(t);
  assert.deepEqual(await coinsFound(client), ["groat", "ducat"]);
  project.git("switch", "main");
  assert.deepEqual(await coinsFound(client), ["acorn"]);
  project.git("switch", "side");
  assert.deepEqual(await coinsFound(client), ["groat", "ducat"]);
});

/** The worktree lies inside the main checkout, where Claude Code puts it. */
function projectWithWorktree() {
  const project = new Project({ "tax.py": source("acorn") });
  project.git("worktree", "add", "--detach", "trees/side one");
  project.write({ "trees/side one/tax.py": source("groat") });
  return { project, worktree: join(project.root, "trees/side one") };
}

test("the server follows the client's roots into a worktree, without being told", async (t) => {
  const { project, worktree } = projectWithWorktree();
  let folder = project.root;
  const client = await project.connect(t, { folder: () => folder });
  assert.deepEqual(await coinsFound(client), ["acorn"]);
  folder = worktree;
  assert.deepEqual(await coinsFound(client), ["groat"]);
  folder = project.root;
  assert.deepEqual(await coinsFound(client), ["acorn"]);
});

test("`--root` outranks the client's roots", async (t) => {
  const { project, worktree } = projectWithWorktree();
  const client = await project.connect(t, { flags: ["--root", "."], folder: () => worktree });
  assert.deepEqual(await coinsFound(client), ["acorn"]);
});

test("`proagent.toml` is obeyed as it is added, changed, broken and removed", async (t) => {
  const project = new Project({ "tax.py": source("acorn"), "probe.wasm": PROBE });
  const client = await project.connect(t);
  assert.deepEqual(await coinsFound(client), ["acorn"]);
  assert.doesNotMatch(await frameworks(client), /^probe /m);

  for (const coin of ["groat", "ducat"]) {
    project.write({ "proagent.toml": probeConfig({ coin }) });
    assert.match(await context(client, "settings"), new RegExp(`^\\| {"coin":"${coin}"}$`, "m"));
  }
  assert.match(await frameworks(client), /^probe .*in use/m);

  project.write({ "proagent.toml": "[[framework" });
  assert.match(await refusal(client, { task: "settings" }), /proagent\.toml/);
  project.remove("proagent.toml");
  assert.deepEqual(await coinsFound(client), ["acorn"]);
});
