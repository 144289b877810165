import crypto from "node:crypto";
import { promisify } from "node:util";

async function failure(action) {
  try {
    await action();
    return "no failure";
  } catch (error) {
    return error.code ?? error.name;
  }
}

const hex = (bytes) => Buffer.from(bytes).toString("hex");

async function cipher(name, nonceBytes) {
  const key = Buffer.alloc(Number(name.split("-")[1]) / 8, 1);
  const nonce = Buffer.alloc(nonceBytes, 2);
  const sealer = crypto.createCipheriv(name, key, nonce);
  const sealed = sealer.update("a secret of some length", "utf8", "hex") + sealer.final("hex");
  const tag = name.endsWith("gcm") ? sealer.getAuthTag() : undefined;
  const open = (data) => {
    const opener = crypto.createDecipheriv(name, key, nonce);
    if (tag) opener.setAuthTag(tag);
    return opener.update(data, "hex", "utf8") + opener.final("utf8");
  };
  const isForgeryTaken = tag && (await failure(() => open(`00${sealed}`))) === "no failure";
  return [sealed, tag && hex(tag), open(sealed), isForgeryTaken];
}

async function run() {
  const key = crypto.createSecretKey("key", "utf8");
  const draws = new Set(Array.from({ length: 200 }, () => crypto.randomInt(3, 6)));
  return [
    hex(crypto.pbkdf2Sync("password", "salt", 1000, 40, "sha256")),
    hex(await promisify(crypto.pbkdf2)("password", "salt", 2, 20, "sha512")),
    hex(crypto.scryptSync("password", "salt", 16, { N: 256 })),
    await failure(() => crypto.scryptSync("password", "salt", 16, { N: 3 })),
    hex(crypto.hkdfSync("sha256", key, "salt", "info", 42)),
    [
      key.type,
      key.symmetricKeySize,
      key instanceof crypto.KeyObject,
      key.export({ format: "jwk" }),
    ],
    crypto.createHmac("sha256", key).update("text").digest("hex"),
    await cipher("aes-256-gcm", 12),
    await cipher("aes-128-cbc", 16),
    await cipher("aes-192-ctr", 16),
    await failure(() => crypto.createCipheriv("aes-256-cbc", "short", Buffer.alloc(16))),
    ["ab", "ac"].map((text) => crypto.timingSafeEqual(Buffer.from("ab"), Buffer.from(text))),
    await failure(() => crypto.timingSafeEqual(Buffer.alloc(1), Buffer.alloc(2))),
    [...draws].sort(),
    await failure(() => crypto.randomInt(3, 3)),
  ];
}

const METADATA = { reason: "fixture", confidence: 1, stale: false, provenance: ["fixture"] };

export default {
  async retrieve() {
    const lines = (await run()).map((result) => JSON.stringify(result));
    return { snippets: [{ ...METADATA, path: "index.mjs", text: `${lines.join("\n")}\n` }] };
  },
};
