// An adapter that indexes every Python file in `discover`, as real search adapters do.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import MiniSearch from "minisearch";

const index = new MiniSearch({ fields: ["text"] });

export default {
  name: "full-text",

  /** @param {string[]} roots */
  discover([root]) {
    const paths = readdirSync(root, { recursive: true, encoding: "utf8" });
    for (const id of paths.filter((path) => path.endsWith(".py")).sort()) {
      index.add({ id, text: readFileSync(join(root, id), "utf8") });
    }
  },

  /** @param {{ task: string }} query */
  retrieve({ task }) {
    const shared = { reason: "full text", confidence: 0.5, provenance: ["full-text"] };
    const best = index.search(task).slice(0, 10);
    return { snippets: best.map(({ id }) => ({ ...shared, path: id, text: id })) };
  },
};
