// `fs.ReadStream` and `fs.WriteStream`. Streams are large and seldom used, so they load late.

const { extendLazily } = require("../lazy-base");

/** @param {"ReadStream" | "WriteStream"} name */
function lazyStream(name) {
  /** @returns {Function} */
  const loadBase = () => require("./streams")[name];
  /**
   * @this {unknown}
   * @param {unknown[]} args
   * @returns {unknown}
   */
  const Stream = function (...args) {
    return this instanceof Stream ? loadBase().apply(this, args) : Reflect.construct(Stream, args);
  };
  extendLazily(Object.defineProperty(Stream, "name", { value: name }), loadBase);
  return Stream;
}

module.exports = { ReadStream: lazyStream("ReadStream"), WriteStream: lazyStream("WriteStream") };
