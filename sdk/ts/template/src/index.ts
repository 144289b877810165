import type { Adapter, Query, Retrieval } from "proagent:adapter";
import { files } from "proagent:host";

import { NAME, type Note, answer, findNotes } from "./notes.js";

export default class Notes implements Adapter {
  name = NAME;
  version = "0.1.0";
  description = "TODO and FIXME notes that bear on the task";
  capabilities = ["search"];

  private notes: Note[] = [];

  // proagent keeps what this builds, and runs it again only when something that it read changes.
  discover(): void {
    this.notes = files.list().flatMap(({ path }) => findNotes(path, textOf(path)));
  }

  retrieve(query: Query): Retrieval {
    return answer(this.notes, query);
  }
}

function textOf(path: string): string {
  try {
    return files.text(path);
  } catch {
    return ""; // A binary file has no text, and so no notes.
  }
}
