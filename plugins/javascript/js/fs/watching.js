// `fs.watch` and `fs.watchFile`. The sandbox is told of no change, so a watcher never fires. Servers
// watch their settings as they start, and are better off stale than dead.

const EventEmitter = require("../node/events");

class Watcher extends EventEmitter {
  close() {
    setImmediate(() => this.emit("close"));
  }
  ref() {
    return this;
  }
  unref() {
    return this;
  }
}

let hasWarned = false;

function watch() {
  if (!hasWarned) process.emitWarning("a watcher sees no changes in the proagent sandbox");
  hasWarned = true;
  return new Watcher();
}

module.exports = { unwatchFile() {}, watch, watchFile: watch };
