// Gives the frames that `Error.prepareStackTrace` receives the methods of V8's that QuickJS lacks.

/** @type {Record<string, (this: any) => unknown>} */
const METHODS = {
  getEvalOrigin: () => undefined,
  getMethodName: () => null,
  getPromiseIndex: () => null,
  getScriptNameOrSourceURL() {
    return this.getFileName();
  },
  getThis: () => undefined,
  getTypeName: () => null,
  isAsync: () => false,
  isEval() {
    // This is the engine's name for code that has no file.
    return this.getFileName() === "<input>";
  },
  isPromiseAll: () => false,
  // The engine does not record receivers, so no frame counts as a method's.
  isToplevel: () => true,
  toString() {
    const place = this.isNative()
      ? "native"
      : `${this.getFileName()}:${this.getLineNumber()}:${this.getColumnNumber()}`;
    const name = this.getFunctionName();
    return name ? `${this.isConstructor() ? "new " : ""}${name} (${place})` : place;
  },
};

function completeCallSites() {
  // The class has no global name, so only a frame leads to it.
  const usual = Error.prepareStackTrace;
  Error.prepareStackTrace = (_, [site]) => {
    for (const [name, value] of Object.entries(METHODS)) {
      const property = { value, configurable: true, writable: true };
      Object.defineProperty(Object.getPrototypeOf(site), name, property);
    }
  };
  Error.captureStackTrace({});
  Error.prepareStackTrace = usual;
}

module.exports = { completeCallSites };
