// The test host's `files` service.

/** @typedef {typeof import("proagent:host").files} Files */

import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const UTF_16_MARKS = new Map([
  ["fffe", "utf-16le"],
  ["feff", "utf-16be"],
]);

/**
 * @param {string} root
 * @returns {Files}
 */
export function filesOf(root) {
  /** @type {Files["list"]} */
  const list = ({ scopes } = {}) =>
    pathsBelow(root, "")
      .filter((path) => inScopes(scopes, path))
      .sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)))
      .map((path) => {
        const content = readFileSync(join(root, path));
        const stamp = createHash("sha256").update(content).digest("hex").slice(0, 16);
        return { path, size: content.length, stamp };
      });
  return {
    list,
    page({ scopes, after = "", limit = 10_000 } = {}) {
      const isLater = (/** @type {{ path: string }} */ { path }) =>
        Buffer.compare(Buffer.from(path), Buffer.from(after)) > 0;
      return list({ scopes }).filter(isLater).slice(0, limit);
    },
    text(path) {
      const bytes = readFileSync(join(root, path.replace(/^\/workspace\//, "")));
      const encoding = UTF_16_MARKS.get(bytes.toString("hex", 0, 2)) ?? "utf-8";
      const text = new TextDecoder(encoding).decode(bytes);
      // A stray NUL does not make a file binary.
      if ((text.split("\0").length - 1) * 10 > text.length) throw new Error(`${path} is binary`);
      return withLfLineEnds(text);
    },
  };
}

/**
 * Turns CRLF into LF, and a lone CR too if the text has more of those than LFs.
 * @param {string} saved
 */
function withLfLineEnds(saved) {
  const text = saved.replaceAll("\r\n", "\n");
  return text.split("\r").length > text.split("\n").length ? text.replaceAll("\r", "\n") : text;
}

/**
 * @param {string} root
 * @param {string} folder Empty, or ends with a slash.
 * @returns {string[]}
 */
function pathsBelow(root, folder) {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    if (entry.isDirectory()) return pathsBelow(root, `${folder}${entry.name}/`);
    return entry.isFile() ? [folder + entry.name] : [];
  });
}

/**
 * @param {string[] | undefined} scopes
 * @param {string} path
 */
export function inScopes(scopes, path) {
  return !scopes?.length || scopes.some((it) => it === "." || `${path}/`.startsWith(`${it}/`));
}

/**
 * Undefined for a file that is missing or binary.
 * @param {Files} files
 * @param {string} path
 */
export function textIfAny(files, path) {
  try {
    return files.text(path);
  } catch {
    return undefined;
  }
}

/**
 * Each text file within `scopes`.
 * @param {Files} files
 * @param {string[]} [scopes]
 */
export function texts(files, scopes) {
  return files.list({ scopes }).flatMap(({ path }) => {
    const text = textIfAny(files, path);
    return text === undefined ? [] : [{ path, text }];
  });
}
