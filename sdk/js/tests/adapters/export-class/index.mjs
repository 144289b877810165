export default class {
  name = "export-class";
  #calls = ["constructor"];

  async discover(roots) {
    this.#calls.push(`discover(${roots.length} root)`);
  }

  async retrieve({ task, scopes, depth }) {
    const text = `${this.#calls.join(", ")}, retrieve(${task}, ${scopes}, ${depth})\n`;
    return { snippets: [{ path: "index.mjs", text, reason: "test", confidence: 1 }] };
  }
}
