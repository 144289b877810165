// The test host's `search` service.

/** @import { Hit, Purpose } from "proagent:host" */
/** @import { Files } from "./files.mjs" */

import { inScopes, textIfAny, texts } from "./files.mjs";

/** @type {[Purpose, RegExp][]} The first that fits a path wins. */
const PURPOSES = [
  ["generated", /(^|[/._-])(generated|min|lock)([/._-]|$)/],
  ["test", /(^|[/._-])(tests?|spec)([/._-]|$)/],
  ["example", /(^|[/._-])examples?([/._-]|$)/],
  ["prose", /\.(md|rst|txt)$/],
  ["data", /\.(csv|json|toml|xml|ya?ml)$/],
];

const WORD = /[A-Z]+(?![a-z])\d*|[A-Z]?[^\P{L}A-Z]+\d*|\d+/gu;
const FILLER = "a an and are do does how in is it of on or the to what where why".split(" ");
const NAME = /^`?([\p{L}_$][\p{L}\d_$]*(?:(?:\.|::)[\p{L}_$][\p{L}\d_$]*)*)(?:\(\))?`?$/u;
const QUOTATION = /^(["'`])((?:(?!\1).)+)\1$/s;
const MAX_QUESTION_WORDS = 30;

/**
 * Judges a text file by the words of its path.
 * @param {Files} files
 * @param {string} path
 * @returns {Purpose}
 */
export function purposeOf(files, path) {
  if (textIfAny(files, path) === undefined) return "other";
  return PURPOSES.find(([, pattern]) => pattern.test(path))?.[0] ?? "source";
}

/**
 * @param {Files} files
 * @param {Hit[]} hits
 * @returns {typeof import("proagent:host").search}
 */
export function searchOf(files, hits) {
  return {
    find(_, { scopes, limit = 10 } = {}) {
      const found = hits.filter(({ path }) => inScopes(scopes, path));
      const best = [...new Set(found.map(({ path }) => path))].slice(0, limit);
      return found.filter(({ path }) => best.includes(path));
    },

    passages: (_, { scopes, limit = 10 } = {}) =>
      hits.filter(({ path }) => inScopes(scopes, path)).slice(0, limit),

    // Only the places that hold the whole text exactly.
    quotes(typed, { scopes, limit = 10 } = {}) {
      const wanted = typed.trim();
      const more = wanted.split("\n").length - 1;
      const found = texts(files, scopes).flatMap(({ path, text }) => {
        let line = 1 - more;
        const before = wanted ? text.split(wanted).slice(0, -1) : [];
        const firsts = new Set(
          before.map((piece) => (line += more + piece.split("\n").length - 1)),
        );
        return [...firsts].map((first) => ({ path, first, last: first + more, share: 1 }));
      });
      const rank = (/** @type {string} */ path) => Number(purposeOf(files, path) !== "source");
      return found.sort((a, b) => rank(a.path) - rank(b.path)).slice(0, limit);
    },

    // The paths that end with a file's, each with the line of a `path:12`.
    citations(text, { scopes } = {}) {
      const paths = files.list({ scopes }).map(({ path }) => path);
      paths.sort((a, b) => b.length - a.length);
      return [...text.matchAll(/([\w./-]*\w)(?::(\d+))?/g)].flatMap(([, typed, number]) => {
        const path = paths.find((it) => `/${typed}`.endsWith(`/${it}`));
        const line = number ? Number(number) : null;
        return path ? [{ path, first: line, last: line, function: null, certainty: 1 }] : [];
      });
    },

    purposes: (paths) => paths.map((path) => purposeOf(files, path)),

    // A stem is the word without a common ending.
    words: (given) =>
      given.map((whole) =>
        (whole.match(WORD) ?? []).map((word) => {
          const text = word.toLowerCase();
          return {
            text,
            stem: text.replace(/(?<=...)(ing|ed|s)$/, ""),
            isFiller: FILLER.includes(text),
          };
        }),
      ),

    classify(typed) {
      const text = typed.trim();
      return {
        name: NAME.exec(text)?.[1] ?? null,
        quotation: QUOTATION.exec(text)?.[2] ?? null,
        isReport: text.split(/\s+/).length > MAX_QUESTION_WORDS,
      };
    },
  };
}
