/** @import { Adapter, Query } from "proagent:adapter" */
/** @import { Note } from "./notes.mjs" */

import { files } from "proagent:host";

import { NAME, answer, findNotes } from "./notes.mjs";

/** @implements {Adapter} */
export default class Notes {
  name = NAME;
  version = "0.1.0";
  description = "TODO and FIXME notes that bear on the task";
  capabilities = ["search"];

  /** @type {Note[]} */
  #notes = [];

  // proagent keeps what this builds, and runs it again only when something that it read changes.
  discover() {
    this.#notes = files.list().flatMap(({ path }) => findNotes(path, textOf(path)));
  }

  /** @param {Query} query */
  retrieve(query) {
    return answer(this.#notes, query);
  }
}

/** @param {string} path */
function textOf(path) {
  try {
    return files.text(path);
  } catch {
    return ""; // A binary file has no text, and so no notes.
  }
}
