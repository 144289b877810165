// Lets a class be a stream without loading the large stream library until it is used as one.

/** Where each kind of stream keeps its state. */
const STATES = {
  Readable: ["_readableState"],
  Transform: ["_readableState", "_writableState"],
  Writable: ["_writableState"],
};

/**
 * Makes `Class` extend what `loadBase` returns, once a member is asked for that `Class` lacks.
 * @param {Function} Class
 * @param {() => Function} loadBase
 */
function extendLazily(Class, loadBase) {
  const link = () => {
    const { prototype } = loadBase();
    Object.setPrototypeOf(Class.prototype, prototype);
    return prototype;
  };
  const standIn = new Proxy(
    {},
    {
      get(plain, key, receiver) {
        // `await` and conversions probe every object for these.
        const isProbe =
          typeof key === "symbol" ? key !== Symbol.asyncIterator : key === "then" || key in plain;
        return Reflect.get(isProbe ? plain : link(), key, receiver);
      },
      has: (_, key) => key in link(),
      getPrototypeOf: link,
    },
  );
  Object.setPrototypeOf(Class.prototype, standIn);
}

/**
 * Like `extendLazily`, and also puts off the base's constructor until an instance needs its state.
 * @param {Function} Class
 * @param {keyof typeof STATES} base
 * @param {(instance: any) => object | undefined} [optionsOf]
 */
function streamLazily(Class, base, optionsOf) {
  /** @returns {Function} */
  const loadBase = () => require("./node/stream")[base];
  extendLazily(Class, loadBase);
  for (const key of STATES[base]) {
    Object.defineProperty(Class.prototype, key, {
      get() {
        loadBase().call(this, optionsOf?.(this));
        return this[key];
      },
      set(value) {
        Object.defineProperty(this, key, { value, configurable: true, writable: true });
      },
    });
  }
}

module.exports = { extendLazily, streamLazily };
