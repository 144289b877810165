// Runs an adapter under Node, so that ordinary tests can check its logic.

/** @import { Adapter, Query, Retrieval } from "proagent:adapter" */
/** @import { Definition, Kind } from "proagent:host" */
/** @import { Supplied } from "./services.mjs" */

import { register } from "node:module";
import { resolve } from "node:path";

import { use } from "./host.mjs";
import { servicesFor } from "./services.mjs";

register("./hooks.mjs", import.meta.url);

/** @typedef {(request: Request) => Response | Promise<Response>} Server */

let asked = 0;

/**
 * A stand-in for the host, whose project is the folder `root`, with nothing hidden.
 *
 * Every search finds `hits`, the history is `commits`, newest first, every trace finds `lineage`,
 * and every diff `diff`.
 * It parses nothing, so a file that is not in `outlines` has no language. The other
 * services are worked out from these and the files, by far simpler rules than the host's.
 * It resolves no names: `relations` has the links, callees and implementations of each.
 * `dependencies` has those of each path, and any with `names` also make that path a user.
 * `server` answers each `fetch`, and nothing is sent. Without one, every request is refused.
 */
export class TestHost {
  #root;
  #services;
  #server;

  /**
   * @param {string} root
   * @param {Supplied & { server?: Server }} [supplied]
   */
  constructor(root, supplied = {}) {
    this.#root = resolve(root);
    this.#services = servicesFor(this.#root, supplied);
    this.#server = supplied.server;
  }

  /**
   * Loads the module afresh, and runs `discover` and then `retrieve` in the project's folder.
   * Await each call before the next, since they share the process.
   * @param {URL} module
   * @param {Partial<Query> & { task: string }} query
   * @returns {Promise<Retrieval>}
   */
  async ask(module, query) {
    const folder = process.cwd();
    const realFetch = fetch;
    use(this.#services);
    globalThis.fetch = (input, options) => this.#answer(new Request(input, options));
    process.chdir(this.#root);
    try {
      const exported = await import(`${module}?ask=${++asked}`);
      /** @type {Adapter} */
      const adapter =
        typeof exported.default === "function"
          ? new exported.default()
          : (exported.default ?? exported.framework);
      await adapter.discover?.([this.#root]);
      const { capability } = query;
      const hasMethod = capability === "architecture" || capability === "dependencies";
      const own = hasMethod ? adapter[capability]?.() : undefined;
      return await (own ?? adapter.retrieve({ maxBytes: 16384, ...query }));
    } finally {
      process.chdir(folder);
      globalThis.fetch = realFetch;
    }
  }

  /** @param {Request} request */
  async #answer(request) {
    if (!this.#server) throw new TypeError(`the test host has no server for ${request.url}`);
    return this.#server(request);
  }
}

/**
 * A definition whose name and depth follow from `qualifiedName`, such as `Charge.settle`. Its
 * signature is empty, so the test host gives it the text of its first line.
 * @param {string} path
 * @param {string} qualifiedName
 * @param {Kind} kind
 * @param {[first: number, last: number]} lines
 * @returns {Definition}
 */
export function definition(path, qualifiedName, kind, [first, last]) {
  const names = qualifiedName.split(/\.|::/);
  const named = { name: names[names.length - 1], qualifiedName, depth: names.length - 1 };
  const placed = { path, first, last, commentFirst: first, signatureFirst: first };
  const flags = { isDeclaration: false, isTest: false, isGuess: false };
  return { ...named, ...placed, ...flags, kind, signature: "" };
}
