// `node:fs`. Every operation is synchronous underneath; the callback forms are derived here.

const { invalidArgument } = require("../errors");
const constants = require("../fs/constants");
const { operations } = require("../fs/descriptors");
const { Dir, Dirent, Stats } = require("../fs/entries");
const lazyStreams = require("../fs/lazy-streams");
const { lateFunctions } = require("../lazy-members");
const reading = require("../fs/reading");
const writing = require("../fs/writing");
const { setImmediate } = require("./timers");

const synchronous = { ...operations, ...reading, ...writing };

/**
 * @param {(...args: any[]) => unknown} operation
 * @param {(result: unknown, args: unknown[]) => unknown[]} [toResults]
 */
function withCallback(operation, toResults = (result) => (result === undefined ? [] : [result])) {
  return (/** @type {any[]} */ ...args) => {
    const callback = args.pop();
    if (typeof callback !== "function") throw invalidArgument("cb", "a function", callback);
    try {
      setImmediate(callback, null, ...toResults(operation(...args), args));
    } catch (error) {
      setImmediate(callback, error);
    }
  };
}

/**
 * @param {number} fd
 * @param {any} [target] A buffer, or an object that holds it with the range.
 * @param {unknown[]} range
 */
function read(fd, target, ...range) {
  if (ArrayBuffer.isView(target)) return [operations.readSync(fd, target, ...range), target];
  const buffer = target?.buffer ?? Buffer.alloc(16384);
  return [operations.readSync(fd, buffer, target), buffer];
}

/** @type {Record<string, any>} */
const fs = { ...synchronous, constants, Dir, Dirent, Stats };
for (const [name, operation] of Object.entries(synchronous)) {
  fs[name.slice(0, -"Sync".length)] = withCallback(operation);
}
for (const name of /** @type {const} */ (["F_OK", "R_OK", "W_OK", "X_OK"]))
  fs[name] = constants[name];

const close = fs.close;
Object.assign(fs, {
  close: (/** @type {number} */ fd, callback = () => {}) => close(fd, callback),
  exists: (/** @type {string} */ path, /** @type {(exists: boolean) => void} */ callback) =>
    void setImmediate(callback, reading.existsSync(path)),
  read: withCallback(read, (results) => /** @type {unknown[]} */ (results)),
  write: withCallback(operations.writeSync, (length, [, data]) => [length, data]),
  readv: withCallback(operations.readvSync, (length, [, buffers]) => [length, buffers]),
  writev: withCallback(operations.writevSync, (length, [, buffers]) => [length, buffers]),
  cp(/** @type {any[]} */ ...args) {
    const callback = args.pop();
    fs.promises.cp(...args).then(() => callback(null), callback);
  },
  promises: require("./fs/promises"),
  ...lateFunctions(["unwatchFile", "watch", "watchFile"], () => require("../fs/watching")),
});
fs.realpath.native = fs.realpath;

// Their callbacks do not take the usual error and single result.
const PROMISIFIED = Symbol.for("nodejs.util.promisify.custom");
fs.exists[PROMISIFIED] = async (/** @type {string} */ path) => reading.existsSync(path);
for (const [name, count] of [
  ["read", "bytesRead"],
  ["write", "bytesWritten"],
]) {
  const operation = fs[name];
  operation[PROMISIFIED] = (/** @type {unknown[]} */ ...args) =>
    new Promise((resolve, reject) => {
      operation(...args, (/** @type {unknown[]} */ ...[error, length, buffer]) =>
        error ? reject(error) : resolve({ [count]: length, buffer }),
      );
    });
}

for (const [name, Stream] of Object.entries(lazyStreams)) {
  fs[name] = fs[`File${name}`] = Stream;
  fs[`create${name}`] = (/** @type {unknown[]} */ ...args) => Reflect.construct(Stream, args);
}

module.exports = fs;
