const word = await new Promise((resolve) => setTimeout(resolve, 1, "named"));

export const framework = {
  retrieve: ({ task }) => ({ snippets: [{ path: "index.mjs", text: `${word} ${task}\n` }] }),
};
