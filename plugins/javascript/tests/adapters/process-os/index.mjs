import os from "node:os";
import { cwd, hrtime } from "node:process";
import { isatty } from "node:tty";
import { isMainThread } from "node:worker_threads";

function run(root) {
  console.log("for diagnostics only: %d", 1, { nested: [true] });
  console.error(new Error("also for diagnostics"));
  process.stdout.write("and this\n");
  return [
    [cwd() === root, global === globalThis, `${process}`],
    [process.env.PROAGENT_UNSET, /^v\d+\.\d+\.\d+$/.test(process.version)],
    [hrtime().length, typeof hrtime.bigint(), process.on("exit", () => {}) === process],
    [os.tmpdir().length > 0, os.cpus().length > 0, os.endianness(), isatty(99), isMainThread],
  ].map((value) => JSON.stringify(value));
}

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  discover([root]) {
    this.root = root;
  },
  async retrieve() {
    return {
      snippets: [
        { ...METADATA, path: "index.mjs", text: `${(await run(this.root)).join("\n")}\n` },
      ],
    };
  },
};
