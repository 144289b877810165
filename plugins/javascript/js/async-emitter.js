// `events.EventEmitterAsyncResource`, whose listeners run in the context in which it was made.

const EventEmitter = require("./node/events");

class EventEmitterAsyncResource extends EventEmitter {
  /** @param {{ name?: string }} [options] */
  constructor(options) {
    super();
    const { AsyncResource } = require("./loader/builtins").load("async_hooks");
    this.asyncResource = new AsyncResource(options?.name ?? new.target.name);
  }

  /**
   * @param {string | symbol} name
   * @param {unknown[]} args
   */
  emit(name, ...args) {
    return this.asyncResource.runInAsyncScope(super.emit, this, name, ...args);
  }
  emitDestroy() {
    this.asyncResource.emitDestroy();
  }
}

module.exports = { EventEmitterAsyncResource };
