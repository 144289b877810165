// The test host's `syntax` service. It parses nothing, and works from the supplied outlines.

/** @import { Dependency, Outline, Reference, Role, Tally } from "proagent:host" */
/** @import { Files } from "./files.mjs" */
/** @import { SuppliedRelations } from "./relations.mjs" */
/** @typedef {Partial<Outline> & { path: string, language: string }} SuppliedOutline */
/** @typedef {Partial<Dependency> & { path: string, line: number }} SuppliedDependency */

import { textIfAny, texts } from "./files.mjs";
import { purposeOf } from "./search.mjs";

/**
 * @param {Files} files
 * @param {SuppliedOutline[]} supplied
 * @param {Record<string, SuppliedDependency[]>} links
 * @returns {Omit<typeof import("proagent:host").syntax, keyof SuppliedRelations>}
 */
export function syntaxOf(files, supplied, links) {
  const plain = { isFolder: false, isDeclaration: false, names: [] };
  /** @type {(path: string) => Dependency[]} */
  const linksOf = (path) => (links[path] ?? []).map((it) => ({ ...plain, ...it }));
  const outline = (/** @type {string} */ path) => outlineOf(files, path, supplied);
  const allDefinitions = (/** @type {string[] | undefined} */ scopes) =>
    files.list({ scopes }).flatMap(({ path }) => outline(path).definitions);
  return {
    outline,
    outlines: (paths) => paths.map(outline),

    definitions(name, { scopes, limit = 10 } = {}) {
      const ending = `.${parts(name).join(".")}`;
      return allDefinitions(scopes)
        .filter((it) => `.${parts(it.qualifiedName).join(".")}`.endsWith(ending))
        .sort((a, b) => +a.isTest - +b.isTest || +a.isDeclaration - +b.isDeclaration)
        .slice(0, limit);
    },

    definitionsAt: (lines) =>
      [...new Set(lines.map((it) => it.path))]
        .flatMap((path) => outline(path).definitions)
        .filter(({ path, commentFirst, last }) =>
          lines.some((it) => it.path === path && commentFirst <= it.line && it.line <= last),
        ),

    dependencies: (paths, { byName = false } = {}) =>
      paths.map(outline).map(({ path, language, problem }) => ({
        path,
        isParsed: language !== null,
        problem,
        manifestProblems: [],
        dependencies: linksOf(path).filter((it) => byName || it.names.length === 0),
      })),

    users(paths) {
      const others = Object.keys(links).filter((path) => !paths.includes(path));
      const users = others.sort().map((path) => {
        const uses = linksOf(path).filter((it) => it.names.length > 0 && paths.includes(it.path));
        const line = Math.min(...uses.map((it) => it.line));
        return { path, line, names: uses.flatMap((it) => it.names) };
      });
      return { files: users.filter((it) => it.names.length > 0), problems: [] };
    },

    definingFiles(name, { scopes } = {}) {
      const named = allDefinitions(scopes).filter(
        (it) => it.name.toLowerCase() === name.toLowerCase(),
      );
      return [...new Set(named.map((it) => it.path))].sort();
    },

    // The names that hold `name` in any case, but no misspellings.
    similarNames(name, { scopes, limit = 10 } = {}) {
      const at = (/** @type {string} */ other) => other.toLowerCase().indexOf(name.toLowerCase());
      const names = new Set(allDefinitions(scopes).map((it) => it.name));
      const found = [...names].filter((it) => at(it) >= 0);
      return found.sort((a, b) => at(a) - at(b) || a.length - b.length).slice(0, limit);
    },

    references(name, { scopes, limit = 100, withMentions = false } = {}) {
      const byFile = texts(files, scopes)
        .map(({ path }) => referencesIn(files, outline(path), name))
        .filter((found) => found.length > 0);
      const tallies = byFile.map((found) => tally(outline(found[0].path), found));
      const defines = (/** @type {Reference} */ { path }) =>
        tallies.some((it) => it.path === path && it.definitions > 0);
      const references = byFile.flat().filter((it) => withMentions || it.role !== "mention");
      references.sort(
        (a, b) => +b.isLikely - +a.isLikely || +defines(b) - +defines(a) || +a.isTest - +b.isTest,
      );
      return { references: references.slice(0, limit), files: tallies };
    },

    landmarks({ scopes, limit = 10 } = {}) {
      const sources = texts(files).filter(({ path }) => purposeOf(files, path) === "source");
      const found = allDefinitions(scopes).map((definition) => {
        const others = sources.filter(({ path }) => path !== definition.path);
        return {
          definition,
          users: others.filter((it) => hasWord(it.text, definition.name)).length,
        };
      });
      const used = found.filter(({ definition, users }) => users > 0 && !definition.isTest);
      return used.sort((a, b) => b.users - a.users).slice(0, limit);
    },
  };
}

/**
 * The supplied outline, with its empty signatures filled in from the file.
 * @param {Files} files
 * @param {string} path
 * @param {SuppliedOutline[]} supplied
 * @returns {Outline}
 */
function outlineOf(files, path, supplied) {
  const empty = { path, language: null, problem: null, definitions: [], imports: [] };
  const lines = textIfAny(files, path)?.split("\n");
  const given = supplied.find((it) => it.path === path);
  if (!lines) return { ...empty, problem: "cannot be read" };
  if (!given) return { ...empty, problem: "is in no language that can be parsed" };
  const definitions = (given.definitions ?? []).map((it) => ({
    ...it,
    signature: it.signature || (lines[it.signatureFirst - 1] ?? ""),
  }));
  return { ...empty, ...given, definitions };
}

/**
 * @param {Files} files
 * @param {Outline} outline
 * @param {string} qualified
 * @returns {Reference[]}
 */
function referencesIn(files, outline, qualified) {
  const { path } = outline;
  const whole = files.text(path);
  const purpose = purposeOf(files, path);
  const [name, qualifier] = parts(qualified).reverse();
  const isLikely = !qualifier || hasWord(whole, qualifier);
  return whole.split("\n").flatMap((written, index) => {
    if (!hasWord(written, name)) return [];
    const line = index + 1;
    const text = written.trim();
    const around = outline.definitions.filter((it) => it.first <= line && line <= it.last);
    const role = purpose === "prose" ? "mention" : roleOf(outline, line, text, name);
    const isTest = purpose === "test" || around.some((it) => it.isTest);
    const holder = around.at(-1)?.qualifiedName ?? null;
    return [{ path, line, text, role, holder, isTest, isLikely }];
  });
}

/**
 * Only a line that is all comment counts as a mention.
 * @param {Outline} outline
 * @param {number} line
 * @param {string} text
 * @param {string} name
 * @returns {Role}
 */
function roleOf(outline, line, text, name) {
  const own = outline.definitions.find((it) => it.name === name && it.signatureFirst === line);
  if (own) return own.isDeclaration ? "declaration" : "definition";
  if (outline.imports.some((it) => it.line === line)) return "import";
  if (/^(\/\/|\/\*|# )/.test(text)) return "mention";
  return text.includes(`${name}(`) ? "call" : "use";
}

/**
 * @param {Outline} outline
 * @param {Reference[]} found
 * @returns {Tally}
 */
function tally({ path, language }, found) {
  const count = (/** @type {Role} */ role) => found.filter((it) => it.role === role).length;
  return {
    path,
    definitions: count("definition"),
    declarations: count("declaration"),
    calls: count("call"),
    imports: count("import"),
    uses: count("use"),
    mentions: count("mention"),
    inTests: found.filter((it) => it.isTest && it.role !== "mention").length,
    unsorted: 0,
    isGuess: language === null,
  };
}

/** @param {string} name */
function parts(name) {
  return name.split(/\.|::/);
}

/**
 * @param {string} text
 * @param {string} word
 */
function hasWord(text, word) {
  return text.split(/[^\p{L}\p{N}_]+/u).includes(word);
}
