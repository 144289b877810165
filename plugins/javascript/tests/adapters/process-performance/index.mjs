async function run() {
  const input = [];
  for await (const chunk of process.stdin) input.push(chunk);
  const { heapUsed, rss } = process.memoryUsage();

  performance.mark("second", { startTime: 7, detail: "why" });
  performance.mark("first", { startTime: 2 });
  const spans = [
    performance.measure("marks", "first", "second"),
    performance.measure("from", { start: "first", duration: 1 }),
    performance.measure("until", { end: "second", duration: 3 }),
  ];
  const names = (type) => performance.getEntriesByType(type).map((entry) => entry.name);
  const marks = names("mark");
  performance.clearMarks("first");
  return [
    [Boolean(process.stdin.isTTY), input, heapUsed > 0, rss > 0, process.memoryUsage.rss() > 0],
    [process.getMaxListeners(), process.setMaxListeners(20).getMaxListeners()],
    spans.map(({ entryType, startTime, duration }) => [entryType, startTime, duration]),
    [marks, names("mark"), performance.getEntriesByName("second")[0].detail],
    await (async () => performance.measure("late", "first"))().catch((error) => error.name),
  ];
}

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  async retrieve() {
    const lines = (await run()).map((value) => JSON.stringify(value));
    return { snippets: [{ ...METADATA, path: "index.mjs", text: `${lines.join("\n")}\n` }] };
  },
};
