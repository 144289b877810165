const kindOfFailure = (work) =>
  Promise.resolve()
    .then(work)
    .then(
      () => "none",
      (error) => error.name,
    );

async function run() {
  const headers = new Headers([["B", " 1 "]]);
  for (const name of ["b", "Set-Cookie", "set-cookie", "A"]) headers.append(name, "x");

  const form = new FormData();
  form.append('a"', "1\n2");
  form.set("f", new Blob(["é"], { type: "Text/Plain" }), "n.txt");
  const posted = new Request("https://a.test/x/../y?q=a b", { method: "post", body: form });
  const boundary = posted.headers.get("content-type").split("boundary=")[1];
  const copy = posted.clone();

  const response = Response.json({ a: 1 }, { status: 201 });
  const twin = response.clone();
  const doubled = new TransformStream({
    transform: (chunk, out) => out.enqueue([...chunk].length),
  });
  const { value: length } = await twin.body.pipeThrough(doubled).getReader().read();
  const encoded = new Response(new URLSearchParams({ k: "v w" }));

  return [
    JSON.stringify([...headers]),
    `${posted.method} ${posted.url} ${posted.redirect} ${posted.signal.aborted}`,
    JSON.stringify((await posted.text()).replaceAll(boundary, "B").trimEnd()),
    `${posted.bodyUsed} ${copy.bodyUsed} ${(await copy.blob()).size > 0}`,
    `${response.status} ${response.ok} ${response.headers.get("Content-Type")} ${length}`,
    JSON.stringify(await response.json()),
    `${encoded.headers.get("content-type")} ${(await encoded.formData()).get("k")}`,
    await new Response(new Blob(["\ufeffab", new Uint8Array([99])]).stream()).text(),
    await new File(["hello"], "h").slice(1, -1).text(),
    await kindOfFailure(() => response.text()),
    await kindOfFailure(() => new Request("https://a.test", { body: "x" })),
    await kindOfFailure(() => new Response("", { status: 99 })),
    await kindOfFailure(() => new Headers({ "a b": "c" })),
    await kindOfFailure(() => fetch("no url")),
    await kindOfFailure(() => fetch("data:,", { signal: AbortSignal.abort() })),
  ];
}

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  async retrieve() {
    return {
      snippets: [{ ...METADATA, path: "index.mjs", text: `${(await run()).join("\n")}\n` }],
    };
  },
};
