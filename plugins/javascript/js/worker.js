// `Worker`, without a thread. Its script runs on the program's own event loop, and shares the modules
// that it requires with the program. That is enough for the usual worker, which takes messages, as
// the transports of the logger pino do.

const { LIMITS, unavailable } = require("./errors");
const { toPath } = require("./fs/arguments");
const { Module, PARAMETERS, requireFor } = require("./loader/commonjs");
const { formatOf, readSource, resolve } = require("./loader/resolve");
const EventEmitter = require("./node/events");
const { compileFunction } = require("./node/vm");
const { noteWorker } = require("./web/atomics");
const { MessageChannel } = require("./web/channels");

let lastThreadId = 0;

class Worker extends EventEmitter {
  threadId = ++lastThreadId;
  #channel = new MessageChannel();
  #hasEnded = false;

  /**
   * @param {string | URL} script A path, or with the option `eval` the code itself.
   * @param {import("node:worker_threads").WorkerOptions} [options]
   */
  constructor(script, options = {}) {
    super();
    const filename = options.eval ? `${process.cwd()}/[worker eval]` : find(script);
    const source = options.eval ? `${script}` : readSource(filename);
    const workerData = structuredClone(options.workerData, { transfer: options.transferList });
    noteWorker();
    this.#channel.port1.onmessage = (event) => this.emit("message", event.data);
    setImmediate(() => {
      if (this.#hasEnded) return;
      this.emit("online");
      try {
        this.#run(filename, source, workerData);
      } catch (error) {
        this.#end(1);
        this.emit("error", error);
      }
    });
  }

  /**
   * Only the script itself sees the worker's own `worker_threads` and `process`.
   * @param {string} filename
   * @param {string} source
   * @param {unknown} workerData
   */
  #run(filename, source, workerData) {
    const threads = {
      ...require("./loader/builtins").load("worker_threads"),
      isMainThread: false,
      parentPort: this.#channel.port2,
      threadId: this.threadId,
      workerData,
    };
    const module = new Module(filename);
    const usual = module.require.bind(module);
    module.require = (id) => (/^(node:)?worker_threads$/.test(id) ? threads : usual(id));
    const { exports, path } = module;
    const wrapper = compileFunction(source, [...PARAMETERS, "process"], filename);
    wrapper.call(exports, exports, requireFor(module), module, filename, path, this.#ownProcess());
  }

  /** Its listeners are kept from the program's, and its `exit` ends only the worker. */
  #ownProcess() {
    const own = Object.create(process);
    const events = new EventEmitter();
    for (const name of /** @type {const} */ (["off", "on", "once", "removeListener"])) {
      Object.defineProperty(own, name, { value: events[name].bind(events) });
    }
    return Object.defineProperty(own, "exit", { value: (code = 0) => this.#end(code) });
  }

  /** @param {number} code */
  #end(code) {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    this.#channel.port1.close();
    setImmediate(() => this.emit("exit", code));
  }

  /**
   * @param {unknown} value
   * @param {unknown[]} [transfer]
   */
  postMessage(value, transfer) {
    this.#channel.port1.postMessage(value, transfer);
  }
  /** It stops the messages, but not the timers that the script has set. */
  async terminate() {
    this.#end(1);
    await new Promise(setImmediate);
    return 1;
  }
  ref() {}
  unref() {}
}

/** @param {string | URL} script */
function find(script) {
  const filename = resolve(require("./node/path").resolve(toPath(script)), "/", "require");
  if (formatOf(filename) === "commonjs") return filename;
  throw unavailable("a worker that is an ES module", LIMITS.threads);
}

module.exports = { Worker };
