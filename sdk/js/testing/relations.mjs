// The test host's relations. It resolves nothing, and answers with what is supplied for each name.

/** @import { Calls, Definition, Link, LinkRole, Target } from "proagent:host" */

import { inScopes } from "./files.mjs";

/**
 * @typedef {object} SuppliedRelations Each table is by the name of a target.
 * @property {Record<string, Link[]>} [links]
 * @property {Record<string, Calls["callees"]>} [callees]
 * @property {Record<string, Definition[]>} [implementations]
 * @property {LinkRole[]} [wantedRoles]
 */

/**
 * @param {SuppliedRelations} supplied
 * @param {(name: string) => Definition[]} definitionsOf
 * @returns {Pick<typeof import("proagent:host").syntax, keyof SuppliedRelations>}
 */
export function relationsOf(supplied, definitionsOf) {
  const nameOf = (/** @type {Target} */ it) => (typeof it === "string" ? it : it.name);
  /**
   * @template {{ path: string }} T
   * @param {Record<string, T[]> | undefined} table
   * @param {Target} target
   * @param {string[]} [scopes]
   */
  const lookUp = (table, target, scopes) =>
    (new Map(Object.entries(table ?? {})).get(nameOf(target)) ?? []).filter(
      (it) => !scopes?.length || inScopes(scopes, it.path),
    );
  return {
    links: (targets, { scopes, roles, limit = 100 } = {}) =>
      targets.map((target) => {
        const all = lookUp(supplied.links, target, scopes);
        const isWanted = (/** @type {Link} */ { role }) =>
          roles ? roles.includes(role) : role !== "string" && role !== "mention";
        return {
          definitions: definitionsOf(nameOf(target)),
          links: all.filter(isWanted).slice(0, limit),
          counts: all.map(({ path, role, tie, isTest }) => ({ path, role, tie, isTest, lines: 1 })),
          unanalysed: [],
          guessed: [],
        };
      }),
    callees: (targets) =>
      targets.map((target) => ({ callees: lookUp(supplied.callees, target), problem: null })),
    implementations: (target, { scopes } = {}) => ({
      definitions: lookUp(supplied.implementations, target, scopes),
      isComplete: true,
    }),
    wantedRoles: () => supplied.wantedRoles ?? [],
  };
}
