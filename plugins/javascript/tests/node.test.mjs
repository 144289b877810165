// Proves that each fixture's `expected.txt` is what Node gives. The host's tests then hold the
// sandbox to the same files.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

/** These use `proagent:host`, expect a refusal, or hold files that Node cannot decode. */
const SANDBOX_ONLY = ["host-services", "refused", "source-encodings"];

const fixtures = path.join(import.meta.dirname, "adapters");
const runner = path.join(import.meta.dirname, "run-under-node.mjs");

for (const name of readdirSync(fixtures).filter((name) => !SANDBOX_ONLY.includes(name))) {
  const skip = name === "import-assertions" && parseInt(process.versions.node) >= 22;
  test(name, { skip: skip && "Node 22 dropped this syntax" }, () => {
    const cwd = path.join(fixtures, name);
    const { status, stderr, output } = spawnSync(process.execPath, [runner], {
      cwd,
      encoding: "utf8",
      env: { ...process.env, LC_ALL: "en_US.UTF-8" },
      stdio: ["ignore", "ignore", "pipe", "pipe"],
    });
    assert.equal(status, 0, stderr);
    assert.equal(output[3], readFileSync(path.join(cwd, "expected.txt"), "utf8"));
  });
}
