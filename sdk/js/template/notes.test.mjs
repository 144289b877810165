import assert from "node:assert/strict";
import { test } from "node:test";

import { answer, findNotes } from "./notes.mjs";

test("notes are ranked within the scope and the budget", () => {
  const notes = [
    ...findNotes("jobs.py", "# TODO: log each retry\n# FIXME: retry with backoff\nrun()\n"),
    ...findNotes("mail.py", "# TODO: retry with backoff here too\n"),
  ];

  const scoped = answer(notes, { task: "retry backoff", scopes: ["jobs.py"], maxBytes: 1000 });
  assert.deepEqual(
    scoped.snippets.map(({ lines, reason, confidence }) => [lines, reason, confidence]),
    [
      [[2, 3], "matched: retry, backoff", 1],
      [[1, 1], "matched: retry", 0.5],
    ],
  );

  const tight = answer(notes, { task: "retry backoff", maxBytes: 40 });
  assert.deepEqual(
    tight.snippets.map(({ text }) => text),
    ["# FIXME: retry with backoff\nrun()"],
  );
  assert.equal(tight.truncated, true);
});
