import { performance } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";

async function run() {
  const lines = [];
  const note = (line) => lines.push(line);
  await new Promise((resolve) => {
    setTimeout(() => {
      setTimeout(resolve, 50);
      setTimeout(note, 1, "timeout");
      setImmediate(note, "immediate");
      Promise.resolve("promise").then(note);
      process.nextTick(note, "tick");
      clearTimeout(setTimeout(note, 1, "cleared"));
      clearTimeout(+setTimeout(note, 1, "cleared by number"));
      clearImmediate(setImmediate(note, "cleared immediate"));
    });
  });
  await new Promise((resolve) => {
    let count = 0;
    const interval = setInterval(() => {
      note(`interval ${++count}`);
      if (count === 3) resolve(clearInterval(interval));
    }, 1);
  });
  const start = performance.now();
  note(`${await sleep(20, "slept")} ${performance.now() - start >= 15}`);
  note(await sleep(60_000, null, { signal: AbortSignal.timeout(1) }).catch((error) => error.name));
  // This must not hold up the answer.
  setInterval(note, 60_000, "late").unref();
  return lines;
}

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  async retrieve() {
    return {
      snippets: [{ ...METADATA, path: "index.mjs", text: `${(await run()).join("\n")}\n` }],
    };
  },
};
