// `node:fs`. Every operation is synchronous underneath; the callback forms are derived here.

const { invalidArgument } = require("../errors");
const constants = require("../fs/constants");
const { operations } = require("../fs/descriptors");
const { Dir, Dirent, Stats } = require("../fs/entries");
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
  read: withCallback(operations.readSync, (length, [, buffer]) => [length, buffer]),
  write: withCallback(operations.writeSync, (length, [, data]) => [length, data]),
  promises: require("./fs/promises"),
});
fs.realpath.native = fs.realpath;

// Streams are large and seldom used.
/** @type {typeof import("../fs/streams").createReadStream} */
fs.createReadStream = (path, options) => require("../fs/streams").createReadStream(path, options);
/** @type {typeof import("../fs/streams").createWriteStream} */
fs.createWriteStream = (path, options) => require("../fs/streams").createWriteStream(path, options);

module.exports = fs;
