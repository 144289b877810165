// Types for a proagent context framework in JavaScript.
//
// Paths use `/`. They are relative to the project root, or begin `/context/<name>/` for a folder
// outside it. Wherever the host takes a path, it also accepts the prefix `/workspace/`.

/** The adapter contract: `import("proagent:adapter").Adapter`. Types only; do not load it. */
declare module "proagent:adapter" {
  /** One request for context. */
  export interface Query {
    /** Plain text: a name, a question or a whole bug report. */
    task: string;
    /** Literal paths of the files and folders to look in. Absent means everywhere. */
    scopes?: string[];
    /** The most UTF-8 bytes of snippet text to return. The host cuts what goes over. */
    maxBytes: number;
    /** 0 asks for the tight answer, and higher values for wider ones. */
    depth?: number;
    /** A declared capability to answer with. Absent for plain retrieval. */
    capability?: string;
  }

  /** One piece of context. */
  export interface Snippet {
    /** The file that the text comes from, or a label such as `git:commit:1a2b3c`. */
    path: string;
    text: string;
    /** Why this answers the task. */
    reason: string;
    /** From 0 to 1. */
    confidence: number;
    /** Whether the text may be out of date. */
    stale: boolean;
    /** Where the knowledge comes from, usually the framework's name and the path. */
    provenance: string[];
    /** Where the text stands in the file, counted from 1, both ends included. */
    lines?: [first: number, last: number];
  }

  /** The answer to a query. */
  export interface Retrieval {
    /** The best comes first, because the host cuts from the end. */
    snippets: Snippet[];
    /** Whether the budget kept something out. */
    truncated?: boolean;
    /** What the user should know, such as why the answer is empty. */
    warnings?: string[];
    /** Accepted for ProAgents' sake. The host fills it in itself. */
    framework?: string;
    /** Accepted for ProAgents' sake. The host counts for itself. */
    totalBytes?: number;
  }

  /** Export a class or an instance as `default`, or an instance as `framework`. */
  export interface Adapter {
    /** Defaults to the name of the package, or else of the file. */
    name?: string;
    version?: string;
    description?: string;
    /**
     * The kinds of question that it answers. The usual ones are `search`, `lookup`, `context`,
     * `relationships`, `dependencies`, `impact` and `architecture`. Defaults to `["context"]`.
     */
    capabilities?: string[];
    /**
     * Prepares for queries. `roots` are `/workspace`, which is the project, then each
     * `/context/<name>`. Only this method may write, and only under `os.tmpdir()`. The state that
     * it builds is reused until the adapter's code, its settings or something that it read changes.
     */
    discover?(roots: string[]): unknown;
    /** Answers a query. The same files and query should give the same answer. */
    retrieve(query: Query): Retrieval | Promise<Retrieval>;
    /** Answers for the capability `architecture`, in place of `retrieve`. */
    architecture?(): Retrieval | Promise<Retrieval>;
    /** Answers for the capability `dependencies`, in place of `retrieve`. */
    dependencies?(): Retrieval | Promise<Retrieval>;
  }
}

/**
 * The host's services, which are many times faster than the same work in JavaScript. They are
 * synchronous and throw on failure. Only `settings` is available before `discover`.
 */
declare module "proagent:host" {
  export interface Scoped {
    /** Literal paths of the files and folders to look in. Absent or empty means everywhere. */
    scopes?: string[];
  }

  export interface File {
    path: string;
    size: number;
    /** An opaque token that changes when the file does. */
    stamp: string;
  }

  /** A passage that matches: a whole function or section where that is short enough. */
  export interface Hit {
    path: string;
    first: number;
    last: number;
    /** The line that matches best. Keep it when cutting the passage down. */
    focus: number;
    /** Higher is better. Comparable only within one result. */
    score: number;
    /** How much of the task this file accounts for, from 0 to 1, rare words counting most. */
    coverage: number;
    /** The task's words that stand in the passage or the path, the most telling first. */
    terms: string[];
    /** The name from the task that the passage defines, if any. */
    defines: string | null;
  }

  export interface Commit {
    id: string;
    /** When it was committed, in seconds since 1970. */
    time: number;
    message: string;
    /** The visible files that it changed. Empty for a merge and for a shallow clone's oldest. */
    paths: string[];
  }

  export interface CommitMatch {
    commit: Commit;
    /** Higher is better. Comparable only within one result. */
    score: number;
    /** How much of the task this commit accounts for, from 0 to 1, rare words counting most. */
    coverage: number;
    /** The task's words that stand in the message, a path or the id, the most telling first. */
    terms: string[];
  }

  /** The visible files, listed and decoded by the host. */
  export const files: {
    /** Returns every file, sorted bytewise by path. Links are left out. */
    list(options?: Scoped): File[];
    /**
     * Returns up to `limit` files, at most 10,000, whose paths sort after `after`. A page is also
     * limited in bytes, so only an empty one ends the list.
     */
    page(options?: Scoped & { after?: string; limit?: number }): File[];
    /**
     * Returns a file's text as the host verifies it: any common encoding, without a byte order
     * mark, CRLF as LF. Throws for a binary file or one over 16 MiB.
     */
    text(path: string): string;
  };

  /** Ranked full-text search over the visible files. */
  export const search: {
    /**
     * Returns the passages of the best `limit` files: 10 by default, 100 at most. Files come best
     * first, and each brings up to five passages in a row. `text` is never query syntax.
     */
    find(text: string, options?: Scoped & { limit?: number }): Hit[];
  };

  /** The project's newest 100,000 commits. Every function throws outside a git work tree. */
  export const history: {
    /** Returns the checked-out commit, or null before the first one. */
    head(): string | null;
    /**
     * Returns up to `limit` commits, newest first: 100 by default, 10,000 at most. A page is also
     * limited in bytes, so only an empty one ends the history.
     */
    log(options?: Scoped & { skip?: number; limit?: number }): Commit[];
    /** Returns the commits whose messages and paths best fit `text`: 10 by default, 100 at most. */
    find(text: string, options?: Scoped & { limit?: number }): CommitMatch[];
  };

  /** This framework's `settings` table in `proagent.toml`. */
  export const settings: Record<string, unknown>;
}
