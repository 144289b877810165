// `Headers`.

class Headers {
  /** @type {Map<string, string[]>} By the name in lower case. */
  #values = new Map();

  /** @param {any} [given] Pairs, or a record. */
  constructor(given = {}) {
    const pairs = Symbol.iterator in given ? given : Object.entries(given);
    for (const [name, value] of pairs) this.append(name, value);
  }

  get [Symbol.toStringTag]() {
    return "Headers";
  }
  /**
   * @param {string} name
   * @param {unknown} value
   */
  append(name, value) {
    const key = toKey(name);
    this.#values.set(key, [...(this.#values.get(key) ?? []), toValue(name, value)]);
  }
  /**
   * @param {string} name
   * @param {unknown} value
   */
  set(name, value) {
    this.#values.set(toKey(name), [toValue(name, value)]);
  }
  /** @param {string} name */
  get(name) {
    return this.#values.get(toKey(name))?.join(", ") ?? null;
  }
  getSetCookie() {
    return [...(this.#values.get("set-cookie") ?? [])];
  }
  /** @param {string} name */
  has(name) {
    return this.#values.has(toKey(name));
  }
  /** @param {string} name */
  delete(name) {
    this.#values.delete(toKey(name));
  }
  /**
   * @param {(value: string, name: string, headers: Headers) => void} visit
   * @param {unknown} [self]
   */
  forEach(visit, self) {
    for (const [name, value] of this) visit.call(self, value, name, this);
  }
  /** @returns {Generator<[string, string]>} */
  *entries() {
    for (const name of [...this.#values.keys()].sort()) {
      // A cookie may hold a comma, so those alone are not joined.
      const values = name === "set-cookie" ? this.getSetCookie() : [this.get(name)];
      for (const value of values) if (value !== null) yield [name, value];
    }
  }
  *keys() {
    for (const [name] of this) yield name;
  }
  *values() {
    for (const [, value] of this) yield value;
  }
  [Symbol.iterator]() {
    return this.entries();
  }
}

/** @param {string} name */
function toKey(name) {
  if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) throw new TypeError(`"${name}" is no header's name`);
  return `${name}`.toLowerCase();
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function toValue(name, value) {
  const text = `${value}`.replace(/^[\t\n\r ]+|[\t\n\r ]+$/g, "");
  if (/[^\t\x20-\xff]/.test(text)) throw new TypeError(`the header "${name}" has a bad value`);
  return text;
}

module.exports = { Headers };
