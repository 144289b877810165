// An adapter that does next to nothing, so that only the cost of starting one is measured.
export default class Minimal {
  name = "minimal";
  version = "1.0.0";
  capabilities = ["search"];

  /** @param {string[]} roots */
  async discover(roots) {
    this.root = roots[0];
  }

  /** @param {{ task: string }} query */
  async retrieve({ task }) {
    const snippet = { path: "notes.md", text: task, reason: "echo", confidence: 1 };
    return { snippets: [{ ...snippet, stale: false, provenance: [this.name] }] };
  }
}
