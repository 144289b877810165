function callSites() {
  const { prepareStackTrace } = Error;
  Error.prepareStackTrace = (_, sites) => sites;
  const holder = {};
  Error.captureStackTrace(holder, callSites);
  const { stack } = holder;
  Error.prepareStackTrace = prepareStackTrace;
  return stack;
}

function run() {
  const [site] = callSites();
  return [
    [site.getFunctionName(), site.getLineNumber(), site.getFileName().endsWith("/index.mjs")],
    [site.isEval(), site.isNative(), site.isToplevel(), site.isAsync(), site.isPromiseAll()],
    [site.getThis(), site.getTypeName(), site.getMethodName(), site.getEvalOrigin()],
    site.getScriptNameOrSourceURL() === site.getFileName(),
    /^run \(.*\/index\.mjs:12:\d+\)$/.test(`${site}`),
    eval("callSites()")[0].isEval(),
    // Some linters read every member of each global.
    Object.getOwnPropertyNames(RegExp).filter((name) => RegExp[name] === undefined),
  ];
}

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  async retrieve() {
    const lines = (await run()).map((value) => JSON.stringify(value));
    return { snippets: [{ ...METADATA, path: "index.mjs", text: `${lines.join("\n")}\n` }] };
  },
};
