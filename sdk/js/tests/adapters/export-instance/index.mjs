// Only `retrieve` is required, and it may be synchronous.
export default {
  word: "instance",
  retrieve({ task }) {
    return { snippets: [{ path: "index.mjs", text: `${this.word} ${task}\n` }] };
  },
};
