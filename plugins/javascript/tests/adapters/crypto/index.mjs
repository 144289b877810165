import { createHash, createHmac, randomBytes, randomUUID } from "node:crypto";

async function run() {
  const partial = createHash("sha1").update("a");
  const copy = partial.copy();
  const uuid = /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/;
  return [
    ...["md5", "sha1", "sha224", "SHA256", "sha384", "sha512"].map((name) =>
      createHash(name).update("é").update(Buffer.of(0, 255)).update("ff", "hex").digest("hex"),
    ),
    `${partial.update("b").digest("base64url")} ${copy.digest().toString("base64")}`,
    createHmac("sha256", "key").update("message").digest("hex"),
    Buffer.from(await crypto.subtle.digest("SHA-256", Uint8Array.of(1))).toString("hex"),
    [uuid.test(randomUUID()), randomUUID() !== randomUUID(), randomBytes(5).length],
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
