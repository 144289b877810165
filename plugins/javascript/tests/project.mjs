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

/** Commands run in the project, so a relative path must not stay one. */
export const BINARY = process.env.PROAGENT?.includes(path.sep)
  ? path.resolve(process.env.PROAGENT)
  : (process.env.PROAGENT ?? "proagent");

/** Keeps the cache, and what `init` accepts and grants, apart from the user's own. */
export const ENVIRONMENT = {
  ...process.env,
  PROAGENT_CACHE_DIR: cache,
  XDG_STATE_HOME: path.join(scratch, "state"),
};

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

  /** @param {string[]} args */
  run(...args) {
    const result = spawnSync(BINARY, args, { cwd: this.root, encoding: "utf8", env: ENVIRONMENT });
    if (result.error) throw result.error;
    return result;
  }

  /**
   * @param {string[]} flags
   * @returns {{ framework: string, snippets: any[], followUps?: any[], diagnostics: any[] }}
   */
  query(...flags) {
    const adapter = ["--root", this.root, "--context-framework", this.entry];
    const command = ["context", "--json", ...adapter, ...flags, "--", "run"];
    const { status, stdout, stderr } = this.run(...command);
    if (status !== 0) throw new Error(stderr);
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
