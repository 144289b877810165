import { files, search, settings } from "proagent:host";

function failure(action) {
  try {
    return action();
  } catch (error) {
    return error.message;
  }
}

const whileLoading = failure(() => files.list());

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  retrieve() {
    const scopes = ["docs"];
    const [hit] = search.find("escalation", { scopes });
    const text = [
      whileLoading,
      files.list({ scopes }).map(({ path, size, stamp }) => `${path} ${size} ${typeof stamp}`),
      files.page({ scopes, after: "docs/deploys.md", limit: 1 })[0].path,
      `${hit.path} ${hit.first} ${hit.terms}: ${files.text(hit.path).trim()}`,
      failure(() => files.text("docs/absent.md")).length > 0,
      failure(() => search.find(7)),
      JSON.stringify(settings),
    ].join("\n");
    return { snippets: [{ ...METADATA, path: "index.mjs", text: `${text}\n` }] };
  },
};
