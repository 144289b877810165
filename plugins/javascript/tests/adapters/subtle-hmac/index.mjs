import { createHmac, webcrypto } from "node:crypto";

const { subtle } = crypto;
const bytes = (text) => new TextEncoder().encode(text);
const hex = (buffer) => Buffer.from(buffer).toString("hex");
const failure = (promise) =>
  promise.then(
    () => "no failure",
    (error) => error.name,
  );

function keyOf(hash, usages = ["sign", "verify"], extractable = true, secret = bytes("key")) {
  return subtle.importKey("raw", secret, { name: "HMAC", hash }, extractable, usages);
}

async function run() {
  const message = bytes("message");
  const lines = [];
  for (const hash of ["SHA-1", "sha-256", { name: "SHA-384" }, "SHA-512"]) {
    lines.push(hex(await subtle.sign("HMAC", await keyOf(hash), message)));
  }
  const secret = bytes("key");
  const key = await keyOf("SHA-256", ["sign", "verify"], true, secret);
  secret.fill(0);
  const right = createHmac("sha256", "key").update("message").digest();
  const signatures = [
    right,
    right.subarray(1),
    Buffer.concat([right, right]),
    new ArrayBuffer(32),
    bytes(""),
  ];
  const jwk = await subtle.exportKey("jwk", key);
  const copy = await subtle.importKey("jwk", jwk, key.algorithm, false, ["sign"]);
  return [
    ...lines,
    await Promise.all(signatures.map((it) => subtle.verify({ name: "hmac" }, key, it, message))),
    [key instanceof CryptoKey, key.type, key.algorithm.hash.name, key.algorithm.length, key.usages],
    [jwk.kty, jwk.alg, jwk.k, hex(await subtle.exportKey("raw", key))],
    hex(await webcrypto.subtle.sign("HMAC", copy, message.buffer)),
    await failure(subtle.verify("HMAC", copy, right, message)),
    await failure(subtle.sign("HMAC", {}, message)),
    await failure(subtle.importKey("jwk", jwk, { name: "HMAC", hash: "SHA-1" }, true, ["sign"])),
    await failure(keyOf("MD5")),
    await failure(keyOf("SHA-256", ["encrypt"])),
    await failure(keyOf("SHA-256", ["sign"], true, bytes(""))),
    (await failure(subtle.exportKey("raw", copy))).startsWith("InvalidAccess"),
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
