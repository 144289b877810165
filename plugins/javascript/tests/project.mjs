// A scratch project, queried through the `proagent` binary that `PROAGENT` names.

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after } from "node:test";

const scratch = mkdtempSync(path.join(tmpdir(), "proagent-js-"));
after(() => rmSync(scratch, { recursive: true }));

/** Shared by all projects, so that the runtime is compiled once. */
const cache = path.join(scratch, "cache");

export class Project {
  root = mkdtempSync(path.join(scratch, "project-"));
  entry = this.path("index.mjs");

  /** @param {Record<string, string>} files `index.mjs` is the adapter. */
  constructor(files) {
    for (const [name, text] of Object.entries(files)) this.write(name, text);
  }

  /** @param {string} name */
  path(name) {
    return path.join(this.root, name);
  }

  /**
   * @param {string} name
   * @param {string | Uint8Array} text
   */
  write(name, text) {
    mkdirSync(path.dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), text);
  }

  /**
   * @param {string[]} flags
   * @returns {{ framework: string, snippets: any[], followUps?: any[], diagnostics: any[] }}
   */
  query(...flags) {
    const adapter = ["--root", this.root, "--context-framework", this.entry];
    const { error, status, stdout, stderr } = spawnSync(
      process.env.PROAGENT ?? "proagent",
      ["context", "--json", ...adapter, ...flags, "--", "run"],
      { encoding: "utf8", env: { ...process.env, PROAGENT_CACHE_DIR: cache } },
    );
    if (status !== 0) throw error ?? new Error(stderr);
    return { diagnostics: [], ...JSON.parse(stdout)[0] };
  }
}

/**
 * Finds the runtime's stored files of one name, for all projects.
 * @param {string} name
 */
export function storedFiles(name) {
  return readdirSync(cache, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(path.join(".runtime", name)))
    .map((file) => path.join(cache, file));
}
