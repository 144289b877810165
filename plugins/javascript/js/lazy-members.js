// Lets a module export what is large without loading it for every importer.

/**
 * Gives `owner` members that are loaded when first read. They can be replaced like any other.
 * @template {object} Owner
 * @param {Owner} owner
 * @param {string[]} names
 * @param {() => any} load Returns an object that has those members.
 */
function addLazily(owner, names, load) {
  for (const name of names) {
    const set = (/** @type {unknown} */ value) =>
      Reflect.defineProperty(owner, name, { value, writable: true });
    Object.defineProperty(owner, name, {
      configurable: true,
      enumerable: true,
      get() {
        const value = load()[name];
        set(value);
        return value;
      },
      set,
    });
  }
  return owner;
}

/**
 * Makes functions that load their code when they are called. An `import` reads every export of a
 * built-in module, so this puts off more than `addLazily` does.
 * @param {string[]} names
 * @param {() => any} load Returns an object that has those functions.
 * @returns {Record<string, (...args: any[]) => any>}
 */
function lateFunctions(names, load) {
  const late = (/** @type {string} */ name) =>
    Object.defineProperty((/** @type {unknown[]} */ ...args) => load()[name](...args), "name", {
      value: name,
    });
  return Object.fromEntries(names.map((name) => [name, late(name)]));
}

module.exports = { addLazily, lateFunctions };
