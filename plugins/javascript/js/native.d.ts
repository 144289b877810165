// The functions that `src/native/` defines.

/** A string stands for its UTF-8 encoding. */
type Bytes = Uint8Array | string;

/** What a path names: 0 something else, 1 a file, 2 a folder, 3 a link. */
export type Kind = 0 | 1 | 2 | 3;
export type Format = "builtin" | "commonjs" | "json" | "module";

// Files. Relative paths start at the working folder. A failure throws its code, such as `"ENOENT"`.
export function readFile(path: string): Uint8Array<ArrayBuffer>;
export function readText(path: string): string;
/** Reads a module: UTF-8, or UTF-16 by its byte order mark, with LF line ends. */
export function readSource(path: string): string;
/** Like `readSource`, for JavaScript that is to run. It notes whether the file has a source map. */
export function readScript(path: string): string;
export function readPart(path: string, offset: number, length: number): Uint8Array;
export function readLink(path: string): string;
export function realPath(path: string): string;
export function list(path: string): [names: string[], kinds: Kind[]];
/** Unlike `stat`, this does not tie a snapshot to the file's size and times. */
export function kind(path: string, follow: boolean): Kind;
export function stat(
  path: string,
  follow: boolean,
): [
  kind: Kind,
  size: number,
  mtimeMs: number,
  ctimeMs: number,
  atimeMs: number,
  permissions?: number,
];
export function inode(path: string, follow: boolean): number;
/** Opens a file for writing, and closes it. */
export function create(
  path: string,
  ifMissing: boolean,
  exclusive: boolean,
  truncate: boolean,
): void;
/** Appends if `offset` is undefined. */
export function write(path: string, data: Bytes, offset: number | undefined): void;
export function truncate(path: string, size: number): void;
export function mkdir(path: string): void;
export function rmdir(path: string): void;
export function unlink(path: string): void;
export function rename(from: string, to: string): void;
export function workingFolder(): string;
export function setWorkingFolder(realPath: string): void;
/** Returns a path for an open file, which in `/tmp` names it even after a move, until `letGo`. */
export function hold(path: string): string;
export function letGo(heldPath: string): void;

// What works only in `/tmp`, which only a server has.
export function hasTmp(): boolean;
export function symlink(target: string, path: string): void;
export function link(existing: string, path: string): void;
export function setPermissions(path: string, permissions: number): void;
export function setTimes(path: string, follow: boolean, atimeMs: number, mtimeMs: number): void;

// Modules.
/** Loads a file of `js/`, named by its path without the extension. */
export function unit(id: string): any;
export function hasUnit(id: string): boolean;
/**
 * `from` is a folder, or with `isTypeScript` the importing file. Throws `[code, message]`. The
 * format is undefined where the content must decide.
 */
export function resolve(
  from: string,
  specifier: string,
  isImport: boolean,
  isTypeScript: boolean,
): [id: string, format: Format | undefined];
/** Makes `resolve` look at the files afresh. */
export function forgetResolutions(): void;
/** Whether the `tsconfig.json` of a TypeScript module has `verbatimModuleSyntax`. */
export function hasVerbatimImports(path: string): boolean;
/**
 * Throws `[message, line]`. `shouldRun` is asked about each import from which no value is used.
 * `hasUnmarkedTypes` says that a name without `type` before it is used as one.
 */
export function toJavaScript(
  path: string,
  typescript: string,
  shouldRun: (specifier: string, hasUnmarkedTypes: boolean) => boolean,
): string;
/** Where a place in the code that runs was written. Undefined without a source map. */
export function originalPlace(
  path: string,
  line: number,
  column: number,
): [path: string, line: number, column: number] | undefined;
export function evaluateScript(filename: string, source: string): any;
/** Returns the function that runs a module. `body` must keep the offsets of what `readScript` gave. */
export function compileCommonJs(path: string, body: string): Function;
export function evaluateModule(
  name: string,
  source: string,
): [finished: Promise<void>, namespace: any];
/** Returns undefined while `promise` is pending, and throws if it was rejected. */
export function outcome<T>(promise: Promise<T>): [T] | undefined;

// Text and hashes.
export function encodeUtf8(text: string): Uint8Array<ArrayBuffer>;
export function decodeUtf8(bytes: Uint8Array): string;
/** Undefined for an unknown label. If `fatal`, `decode` returns undefined for invalid bytes. */
export function textDecoder(
  label: string,
  fatal: boolean,
  ignoreBOM: boolean,
): [name: string, decode: (bytes: Uint8Array, isLast: boolean) => string | undefined] | undefined;
export function isUtf8(bytes: Uint8Array): boolean;
export function utf8Length(text: string): number;
/** An HMAC if there is a key. Undefined for an unknown algorithm. */
export function digest(
  algorithm: string,
  parts: Bytes[],
  key: Bytes | undefined,
): Uint8Array | undefined;
export function collator(
  locale: string,
  options: Intl.CollatorOptions & { sensitivity: string; ignorePunctuation: boolean },
): (left: string, right: string) => number;
/** Undefined for an unknown algorithm. */
export function pbkdf2(
  algorithm: string,
  password: Bytes,
  salt: Bytes,
  rounds: number,
  length: number,
): Uint8Array | undefined;
/** Undefined if the parameters are not valid. */
export function scrypt(
  password: Bytes,
  salt: Bytes,
  parameters: [logCost: number, blockSize: number, parallelism: number],
  length: number,
): Uint8Array | undefined;
export function segmentLengths(text: string, granularity: string): number[];

// Compression.
/**
 * `kind` is the name of one of `zlib`'s classes, such as `Gzip`. The result converts each piece of
 * one stream. It throws a message, which is `"short"` if compressed input ends too soon.
 */
export function converter(
  kind: string,
  level: number,
): (bytes: Bytes, step: "more" | "flush" | "end") => Uint8Array;
export function crc32(bytes: Bytes, start: number): number;

// Requests. A failure throws its message, which is `"refused"` if the host does not allow it.
export function startRequest(
  method: string,
  url: [scheme: string, authority: string, pathWithQuery: string],
  headers: [name: string, value: Bytes][],
  body: Bytes,
): number;
/** Returns the requests that have news, as soon as there are any or the time has passed. */
export function waitForResponses(milliseconds: number): number[];
export function takeHead(
  request: number,
): [status: number, headers: [name: string, value: Uint8Array][]];
/** What has arrived of a body, which may be nothing. Undefined at its end. */
export function readBody(request: number): Uint8Array | undefined;
export function cancelRequest(request: number): void;

// The system.
/** What a server prints to 1 is read as messages. */
export function print(descriptor: 1 | 2, data: Bytes): void;
/** Ends a server, by throwing what nothing can catch. */
export function exit(reason: string): never;
/** Whether there is a grant. The next two functions are then the source of all random values. */
export const hasRealRandom: boolean;
export function randomNumber(): number;
/** No state is saved that may hold these bytes. */
export function randomBytes(length: number): Uint8Array;
/** A value that promise jobs take over from the code that registered them. */
export function asyncContext(): any;
export function setAsyncContext(context: unknown): void;
/** Milliseconds that the adapter has lived. */
export function now(): number;
export function sleep(milliseconds: number): void;
/** The bytes that the instance has claimed so far. */
export function memorySize(): number;
export function isProxy(value: unknown): boolean;
/** Runs promise jobs until none is left. */
export function runJobs(): void;
/** Takes a `services::Request` as JSON. */
export function callService(request: string): string;
