// Calls that overlap, never end or trap. A server that fails here hangs, and the client gives up.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { PROBE, Project, context, probeConfig } from "./support.mjs";

// More than the server runs at once.
const MANY = 12;

// Beyond the client's patience, so that only a cancellation can end a slow call in time.
const NO_LIMITS = ["--timeout", "3600", "--fuel", "1e15"];

function probeProject(settings) {
  const notes = Array.from({ length: MANY }, (_, it) => [`${it}.txt`, `note ${it}`]);
  const config = probeConfig(settings);
  return new Project({
    ...Object.fromEntries(notes),
    "probe.wasm": PROBE,
    "proagent.toml": config,
  });
}

const outcomes = (text) => Array.from(text.matchAll(/^\| (.*)$/gm), ([, line]) => line);

async function readsNote(client, number) {
  assert.deepEqual(outcomes(await context(client, `text ${number}.txt`)), [`note ${number}`]);
}

test("overlapping calls each get their own answer", async (t) => {
  const client = await probeProject().connect(t);
  await Promise.all(Array.from({ length: MANY }, (_, number) => readsNote(client, number)));
});

for (const task of ["spin", "sleep"]) {
  test(`pings and calls pass a \`${task}\`, and cancelling it frees its turn`, async (t) => {
    const client = await probeProject().connect(t, { flags: NO_LIMITS });
    const strays = [];
    client.onerror = (error) => strays.push(error);
    for (let round = 0; round < MANY; round++) {
      const stop = new AbortController();
      const slow = client.callTool(
        { name: "context", arguments: { task } },
        { signal: stop.signal },
      );
      // If it had ended by itself, it would not be rejected for this reason.
      const cancelled = assert.rejects(slow, /no longer wanted/);
      await readsNote(client, round);
      await client.ping();
      stop.abort("no longer wanted");
      await cancelled;
    }
    await readsNote(client, 0);
    assert.deepEqual(strays, [], "a cancelled call must get no reply");
  });
}

test("an instance stays warm until it traps, and then a fresh one answers", async (t) => {
  // Each `discover` adds a stroke to a file that outlives the instance.
  const client = await probeProject({ discover: "append /cache/tally I" }).connect(t);
  const tally = async () => outcomes(await context(client, "read /cache/tally")).at(-1);
  // No instance is kept while the project's files are too new for their times to be trusted.
  let [before, warm] = ["", await tally()];
  for (let tries = 0; before !== warm; tries++) {
    assert.ok(tries < 100, "no instance was ever used twice");
    await setTimeout(100);
    [before, warm] = [warm, await tally()];
  }
  assert.match(warm, /^I+$/);
  assert.match(await context(client, "panic on purpose"), /trap: .*on purpose/);
  assert.equal(await tally(), `${warm}I`);
  assert.equal(await tally(), `${warm}I`);
});
