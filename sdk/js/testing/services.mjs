// Makes the test host's services from what a test supplies.

/** @import { Commit, Diff, Hit, Lineage } from "proagent:host" */
/** @import { Files } from "./files.mjs" */
/** @import { Services } from "./host.mjs" */
/** @import { SuppliedOutline } from "./syntax.mjs" */

import { filesOf, inScopes } from "./files.mjs";
import { relationsOf } from "./relations.mjs";
import { searchOf } from "./search.mjs";
import { syntaxOf } from "./syntax.mjs";

/**
 * @typedef {object} Supplied
 * @property {Record<string, unknown>} [settings]
 * @property {Hit[]} [hits]
 * @property {Commit[]} [commits]
 * @property {SuppliedOutline[]} [outlines]
 * @property {Record<string, import("./syntax.mjs").SuppliedDependency[]>} [dependencies]
 * @property {Lineage} [lineage]
 * @property {Diff} [diff]
 * @property {import("./relations.mjs").SuppliedRelations} [relations]
 */

/**
 * @param {string} root
 * @param {Supplied} supplied
 * @returns {Services}
 */
export function servicesFor(root, supplied) {
  const { settings = {}, hits = [], outlines = [], dependencies = {} } = supplied;
  const { commits, lineage, diff } = supplied;
  const files = filesOf(root);
  const history = historyOf(files, commits, lineage, diff);
  const syntax = syntaxOf(files, outlines, dependencies);
  return {
    files,
    search: searchOf(files, hits),
    history,
    syntax: { ...syntax, ...relationsOf(supplied.relations ?? {}, syntax.definitions) },
    settings,
  };
}

/**
 * A search finds each commit whose message has any of its words.
 * @param {Files} files
 * @param {Commit[]} commits
 * @param {Lineage} lineage
 * @param {Diff | null} diff
 * @returns {Services["history"]}
 */
function historyOf(
  files,
  commits = [],
  lineage = { changes: [], uncommitted: [], cutShort: null },
  diff = null,
) {
  const within = (/** @type {string[] | undefined} */ scopes) =>
    commits.filter(({ paths }) => !scopes?.length || paths.some((it) => inScopes(scopes, it)));
  const wordsOf = (/** @type {string} */ text) =>
    new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));
  return {
    head: () => commits[0]?.id ?? null,
    log: ({ scopes, skip = 0, limit = 100 } = {}) => within(scopes).slice(skip, skip + limit),
    find(text, { scopes, limit = 10 } = {}) {
      const wanted = [...wordsOf(text)];
      const matches = within(scopes).map((commit) => {
        const terms = wanted.filter((word) => wordsOf(commit.message).has(word));
        const score = terms.length / wanted.length;
        return { commit, score, coverage: score, terms };
      });
      const found = matches.filter(({ terms }) => terms.length > 0);
      return found.sort((a, b) => b.score - a.score).slice(0, limit);
    },
    trace(path) {
      // A file that cannot be read has no lineage, and this throws.
      files.text(path);
      return lineage;
    },
    diff: (range) => diff ?? (range === undefined ? { files: [], gaps: [] } : null),
  };
}
