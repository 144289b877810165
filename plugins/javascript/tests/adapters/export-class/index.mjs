const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default class {
  name = "export-class";
  #calls = ["constructor"];

  async discover(roots) {
    this.#calls.push(`discover(${roots.length} root)`);
  }

  async retrieve({ task, scopes, depth }) {
    const text = `${this.#calls.join(", ")}, retrieve(${task}, ${scopes}, ${depth})\n`;
    return { snippets: [{ ...METADATA, path: "index.mjs", text }] };
  }
}
