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

  /**
   * What a snippet is: text that bears on the task, the definition or the file that the task names,
   * one line on which its name stands, or a line that stands for a place which is not quoted.
   */
  export type SnippetKind = "passage" | "definition" | "reference" | "runner-up";

  /**
   * What a line does with a name. An `implementation` is a subtype or an override, a `string`
   * stands in a string of a source file, and a `mention` in a comment or in prose.
   */
  export type ReferenceKind = import("proagent:host").Role | "implementation" | "string";

  /** A call that gets something which the answer leaves out. */
  export interface FollowUp {
    /** What that is, as a clause: `lines 41-90 remain`. */
    missing: string;
    command: "context" | "references" | "outline" | "read" | "history" | "callees";
    target: string;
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
    /** The host lays the answer out by this. Beside snippets that have one, it is `passage`. */
    kind?: SnippetKind;
    /** A `reference` must have one, and no other kind may. */
    role?: ReferenceKind;
    /** For a `reference`: the name of the definition around the line, if that is worth showing. */
    holder?: string | null;
  }

  /** The answer to a query. */
  export interface Retrieval {
    /** The best comes first, because the host cuts from the end. */
    snippets: Snippet[];
    /** Whether the budget kept something out. */
    truncated?: boolean;
    /** What the user should know, such as why the answer is empty. */
    warnings?: string[];
    /**
     * The host keeps up to three. With this list, even an empty one, an unknown `kind` or `role` is
     * always an error. Without it, they may be taken for the adapter's own fields, and ignored.
     */
    followUps?: FollowUp[];
    /** Accepted for ProAgents' sake. The host fills it in itself. */
    framework?: string;
    /** Accepted for ProAgents' sake. The host counts for itself. */
    totalBytes?: number;
  }

  /** What an adapter needs. Saying so grants nothing: the user is shown the command that would. */
  export interface Needs {
    /** Each `HOST[:PORT]`, with headers as `NAME: TEXT`. The host fills in each `${VARIABLE}`. */
    hosts?: Record<string, string[]>;
    /** Whether it sends POST requests. */
    post?: boolean;
    /** What it reads although projects usually ignore it. */
    ignoredPaths?: string[];
    /** This and the next two are for `retrieve`, where the usual limits are too low. */
    fuel?: number;
    timeoutSeconds?: number;
    memoryMib?: number;
    /** The keys of its settings. */
    settings?: Record<string, { description: string; required?: boolean }>;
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
    /** It may depend on the settings. */
    needs?: Needs;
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

  /** A place where a text, or a run of its words, stands in a file. */
  export interface Quote {
    path: string;
    first: number;
    last: number;
    /** 1 if the whole text stands there exactly. Otherwise the share that does, always under 1. */
    share: number;
  }

  /** A file that a text points to, by its path or in a traceback. */
  export interface Citation {
    path: string;
    first: number | null;
    last: number | null;
    /** The function that a traceback's frame names. */
    function: string | null;
    /** From 0 to 1. It is lower where several files fit. */
    certainty: number;
  }

  /** What a file is for. `other` is one that is not indexed, such as a picture. */
  export type Purpose = "source" | "test" | "example" | "prose" | "data" | "generated" | "other";

  /** A word, or a part of a name such as `lateFee`. */
  export interface Word {
    /** In lower case. */
    text: string;
    /** What its other inflections have in common with it. */
    stem: string;
    /** Whether it is one of the common English words that the search drops from a task. */
    isFiller: boolean;
  }

  /** How the search reads a task. */
  export interface Task {
    /** The name that the task is, if it is just one: `Charge.settle` for `Charge.settle()`. */
    name: string | null;
    /** The text between the quotes, if the task is one quotation. */
    quotation: string | null;
    /** Whether it is too long for a question, as a bug report is. */
    isReport: boolean;
  }

  /** What one commit did to some lines. It holds none of their old text. */
  export interface Change {
    /** Its `paths` hold only the name that the file had then, if that is visible. */
    commit: Commit;
    added: number;
    removed: number;
    /** The lines, as numbered today, that stand as this commit left them. */
    surviving: number[];
  }

  /** How some lines came to be. */
  export interface Lineage {
    /** Newest first. */
    changes: Change[];
    /** The lines that differ from the checked-out commit. */
    uncommitted: number[];
    /** Why the last change may not be the one that added the lines, as in a shallow clone. */
    cutShort: string | null;
  }

  /** What a change did to one file. Lines are numbered as in the working tree, however old it is. */
  export interface FileDiff {
    /** Where it is now, or else where it was. */
    path: string;
    status: "added" | "modified" | "renamed" | "removed";
    /** Its path before it was renamed, by the change or since. */
    earlierPath: string | null;
    /** The first and last line of each run that the change wrote, in order. */
    written: [number, number][];
    /** Where lines are gone: below the line `after`, from the definition named `holder`. */
    cuts: { after: number; holder: string | null }[];
    /** The definitions that it had before the change, and not after. Null where that is not known. */
    removed: { name: string; qualifiedName: string; kind: Kind }[] | null;
    /** Why its lines are not all given. It completes a sentence that begins with the path. */
    problem: string | null;
  }

  /** The visible files that a change touched. It holds no old text. */
  export interface Diff {
    files: FileDiff[];
    /** Each reason why that may not be all, such as a submodule. */
    gaps: string[];
  }

  /**
   * What a definition defines. An `extension` adds to a type defined elsewhere, as Rust's `impl`
   * does. A `test` is named by a string, and a `section` is a part of a document.
   */
  export type Kind =
    | "function"
    | "method"
    | "class"
    | "interface"
    | "struct"
    | "enum"
    | "type"
    | "module"
    | "constant"
    | "variable"
    | "field"
    | "macro"
    | "table"
    | "extension"
    | "test"
    | "section"
    | "other";

  export interface Definition {
    path: string;
    name: string;
    /** With the names of what holds it, such as `Charge.settle`. */
    qualifiedName: string;
    kind: Kind;
    /** Its lines, with any decorators and attributes. */
    first: number;
    last: number;
    /** Where the comment above it starts, or else `first`. */
    commentFirst: number;
    /** Its head, exactly as it stands from `signatureFirst` on, without the body. */
    signature: string;
    signatureFirst: number;
    /** How many definitions it is inside. */
    depth: number;
    /** Whether it only announces a definition, as a C prototype does. */
    isDeclaration: boolean;
    isTest: boolean;
    /** Whether it was guessed from keywords and indentation, and not parsed. */
    isGuess: boolean;
  }

  /** One module that a statement imports. */
  export interface Import {
    line: number;
    /** As written, without quotes: `..models`, `./util.js`, `crate::store`, `sys/types.h`. */
    module: string;
    /** What is taken from the module, by the names that it has there. */
    names: string[];
    /** The whole statement, or its first 200 bytes. */
    statement: string;
  }

  export interface Outline {
    path: string;
    /** What parsed the file. Without one the definitions are guesses, and the imports unknown. */
    language: string | null;
    /** Why the lists may be incomplete. It completes a sentence that begins with the path. */
    problem: string | null;
    /** In the order of the file. */
    definitions: Definition[];
    imports: Import[];
  }

  /** What a line does with a name. A `mention` is in a comment, a string or prose. */
  export type Role = "definition" | "declaration" | "call" | "import" | "use" | "mention";

  /** A line on which a name stands as a whole word. */
  export interface Reference {
    path: string;
    line: number;
    /** The line without its indentation. A long one is cut around the name. */
    text: string;
    role: Role;
    /** The qualified name of the innermost definition around it. */
    holder: string | null;
    isTest: boolean;
    /** False where the name is qualified, and nothing ties this line to the qualifier. */
    isLikely: boolean;
  }

  /** How many lines of one file hold a name. */
  export interface Tally {
    path: string;
    definitions: number;
    declarations: number;
    calls: number;
    imports: number;
    uses: number;
    mentions: number;
    /** How many of those, mentions aside, are in tests. */
    inTests: number;
    /** The lines whose role is unknown, because too many files hold the name to parse them all. */
    unsorted: number;
    /** Whether the roles were guessed, because no language parsed the file. */
    isGuess: boolean;
  }

  export interface Usage {
    /** The likely ones come first. Then come files with definitions, other source, and tests. */
    references: Reference[];
    /** Every file that holds the name, whether or not its lines are listed. */
    files: Tally[];
  }

  /** A file or a folder of the project that a file depends on. */
  export interface Dependency {
    path: string;
    /** A whole package, as in Go, or the folder of a file that is generated or missing. */
    isFolder: boolean;
    /** The first line that shows it. */
    line: number;
    /** Whether that line only makes the file part of the program, as Rust's `mod a;` does. */
    isDeclaration: boolean;
    /** Its names that are used with no import of this very file. Empty for an import. */
    names: string[];
  }

  export interface FileDependencies {
    path: string;
    /** If no language parsed the file, its dependencies are unknown, although the list is empty. */
    isParsed: boolean;
    /** Why the list may be incomplete. It completes a sentence that begins with the path. */
    problem: string | null;
    /** A sentence for each manifest above the file that is not all usable. */
    manifestProblems: string[];
    dependencies: Dependency[];
  }

  export interface Users {
    /** Each with the first line that uses one of the names. */
    files: { path: string; line: number; names: string[] }[];
    /** Why the list may be incomplete. Each completes a sentence about what was asked of. */
    problems: string[];
  }

  /** A definition that much else depends on. */
  export interface Landmark {
    definition: Definition;
    /** How many other source files were seen to use its name. A large project is only sampled. */
    users: number;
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
     * Returns a file's text as the host verifies it: UTF-8, or UTF-16 by its byte order mark, with
     * U+FFFD for what is invalid, LF line ends, and credentials masked. Throws for a binary file or
     * one over 16 MiB.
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
    /**
     * Returns the best short passages, whichever files they are in: 10 by default, 1,000 at most.
     * The best comes first, and each `score` is a share of the evidence, from 0 to 1.
     */
    passages(text: string, options?: Scoped & { limit?: number }): Hit[];
    /**
     * Returns the places that hold most of `text` word for word, best first: 10 by default, 10,000
     * at most. A message is found even if values were filled into it.
     */
    quotes(text: string, options?: Scoped & { limit?: number }): Quote[];
    /** Returns the first 100 places that `text` points to, a traceback's innermost frame first. */
    citations(text: string, options?: Scoped): Citation[];
    /** Returns what each of `paths` is for, in the same order. */
    purposes(paths: string[]): Purpose[];
    /** Splits each of `texts` into its words, as the index does. They may have 1 MiB together. */
    words(texts: string[]): Word[][];
    /** Says whether a task is a name, a quotation or a report. */
    classify(text: string): Task;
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
    /** Follows the lines `first` to `last` back, across renames, for up to 1,000 changes. */
    trace(path: string, first: number, last: number): Lineage;
    /**
     * Returns what `A..B`, `A...B` or one commit changed, or else the uncommitted changes. Null if
     * `range` is a single revision that names no commit.
     */
    diff(range?: string): Diff | null;
  };

  /**
   * What relations are asked of: all the definitions of a name, or one definition. Without a `line`,
   * a place is all that its file defines under `name`.
   */
  export type Target = string | Definition | { path: string; name: string; line?: number };

  /**
   * How a name in the code is tied to a definition. It is `dispatched` if it was resolved to what the
   * definition overrides or implements, `overriding` if to an override of it, and `other` if to anything else.
   */
  export type Tie = "resolved" | "dispatched" | "overriding" | "unresolved" | "other";

  export type LinkRole = import("proagent:adapter").ReferenceKind;

  /** A line that means a target, or may. */
  export interface Link {
    path: string;
    line: number;
    text: string;
    role: LinkRole;
    /** The innermost definition around the name, or the one that the line defines. */
    holder: Definition | null;
    isTest: boolean;
    /** `other` only where the target is a bare name, for which every line is listed. */
    tie: Tie;
    /** 0.5 or more only if the line is resolved, or the target is a bare name. */
    confidence: number;
  }

  export interface Links {
    /** What the target stands for. */
    definitions: Definition[];
    /** The surest come first. */
    links: Link[];
    /** Every line that was analysed, whether or not it is listed. */
    counts: { path: string; role: LinkRole; tie: Tie; isTest: boolean; lines: number }[];
    /** The files that were too many to analyse. */
    unanalysed: { path: string; lines: number }[];
    /** The files whose roles are guessed, because no language parsed them. */
    guessed: string[];
  }

  /** Something that a definition calls, with the first such call. */
  export interface Callee {
    name: string;
    path: string;
    line: number;
    text: string;
    /** One that is `dispatched` implements the nearest `resolved` one before it. */
    tie: Tie;
    /** If it is `unresolved`, this is the only definition of its name, if there is just one. */
    definition: Definition | null;
  }

  export interface Calls {
    callees: Callee[];
    /** Why the list may be incomplete. */
    problem: string | null;
  }

  export interface Subtypes {
    definitions: Definition[];
    /** False if too many files might hold one to analyse them all. */
    isComplete: boolean;
  }

  /**
   * The definitions, references and imports in the visible files. A name is bare or qualified:
   * `settle`, `Charge.settle` or `Charge::settle`. Names are resolved from the source alone, with
   * no compiler. Lines are counted from 1.
   */
  export const syntax: {
    /** Returns what a file defines and imports. One that cannot be read has only a `problem`. */
    outline(path: string): Outline;
    /** Returns the outline of each of `paths`, in the same order. They are parsed side by side. */
    outlines(paths: string[]): Outline[];
    /** Returns the definitions of `name`, the likeliest first: 10 by default, 1,000 at most. */
    definitions(name: string, options?: Scoped & { limit?: number }): Definition[];
    /**
     * Returns what each of `paths` imports, in the same order. `byName` also resolves the names in
     * languages that can use a file without importing it, which is far slower.
     */
    dependencies(paths: string[], options?: { byName?: boolean }): FileDependencies[];
    /** Returns the other files that use the names which `paths` define, imported or not. */
    users(paths: string[]): Users;
    /**
     * Returns the definitions that hold any of some lines. It is several times quicker than
     * `outlines`, and may miss what is defined inside a function.
     */
    definitionsAt(lines: { path: string; line: number }[]): Definition[];
    /** Returns the files that seem to define `name`, in path order. Only the index is asked. */
    definingFiles(name: string, options?: Scoped): string[];
    /** Returns defined names that are much like `name`, nearest first: 10 by default, 100 at most. */
    similarNames(name: string, options?: Scoped & { limit?: number }): string[];
    /**
     * Counts all the references to `name`, and lists the first: 100 by default, 100,000 at most.
     * Those in comments, strings and prose are listed only `withMentions`.
     */
    references(name: string, options?: Scoped & { limit?: number; withMentions?: boolean }): Usage;
    /** Returns the definitions that the most files use: 10 by default, 100 at most. */
    landmarks(options?: Scoped & { limit?: number }): Landmark[];
    /**
     * Returns the lines that mean each of the first `targets`: as many as time allows, and at least
     * one. For each it lists 100 lines by default, of any role but `string` and `mention`.
     */
    links(targets: Target[], options?: Scoped & { roles?: LinkRole[]; limit?: number }): Links[];
    /** Returns what each of the first `targets` calls: as many as time allows, and at least one. */
    callees(targets: Target[]): Calls[];
    /** Returns a type's subtypes at any remove, or all that overrides or implements a member. */
    implementations(target: Target, options?: Scoped): Subtypes;
    /** The only roles that this query asks for, as `references --only` does. Empty means any. */
    wantedRoles(): LinkRole[];
  };

  /** This framework's `settings` table in `proagent.toml`. */
  export const settings: Record<string, unknown>;
}
