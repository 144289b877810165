// `structuredClone`.

const ERRORS = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError];

/**
 * @param {unknown} value
 * @param {{ transfer?: unknown[] }} [options]
 */
function structuredClone(value, options) {
  const moved = [...(options?.transfer ?? [])];
  if (value instanceof ArrayBuffer && moved.includes(value)) return value.transfer();
  // There is one thread, so what is moved stays the same object, unless it is a buffer.
  const kept = moved.filter((item) => !(item instanceof ArrayBuffer));
  const copy = clone(value, new Map(kept.map((item) => [item, item])));
  for (const item of moved) if (item instanceof ArrayBuffer) item.transfer(0);
  return copy;
}

/**
 * @param {any} value
 * @param {Map<unknown, unknown>} copies Those made so far, which cycles lead back to.
 * @returns {any}
 */
function clone(value, copies) {
  if (typeof value === "function" || typeof value === "symbol") throw uncloneable(value);
  if (typeof value !== "object" || value === null) return value;
  if (copies.has(value)) return copies.get(value);
  const whole = cloneWhole(value, copies);
  const copy = whole ?? emptyLike(value);
  copies.set(value, copy);
  if (whole) return whole;

  if (copy instanceof Map) {
    for (const [key, item] of value) copy.set(clone(key, copies), clone(item, copies));
  } else if (copy instanceof Set) {
    for (const item of value) copy.add(clone(item, copies));
  } else if (copy instanceof Error) {
    const cause = "cause" in value && clone(value.cause, copies);
    if ("cause" in value) Object.defineProperty(copy, "cause", { value: cause, writable: true });
    copy.stack = value.stack;
  } else {
    for (const key of Object.keys(value)) {
      // Assigning this key would set the prototype.
      if (key === "__proto__")
        Object.defineProperty(copy, key, { enumerable: true, writable: true });
      copy[key] = clone(value[key], copies);
    }
  }
  return copy;
}

/**
 * Copies an object that cannot be part of a cycle. Returns undefined for any other.
 * @param {any} value
 * @param {Map<unknown, unknown>} copies
 */
function cloneWhole(value, copies) {
  if (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype) return undefined;
  if (value instanceof Date) return new Date(value.getTime());
  if (value instanceof RegExp) return new RegExp(value.source, value.flags);
  if (value instanceof ArrayBuffer) return value.slice();
  if (ArrayBuffer.isView(value)) {
    const View = Reflect.get(globalThis, Reflect.get(value, Symbol.toStringTag));
    const length = Reflect.get(value, "length") ?? value.byteLength;
    return new View(clone(value.buffer, copies), value.byteOffset, length);
  }
  if ([BigInt, Boolean, Number, String].some((Box) => value instanceof Box)) {
    return Object(value.valueOf());
  }
  const tag = value[Symbol.toStringTag];
  if (["Promise", "WeakMap", "WeakRef", "WeakSet"].includes(tag)) throw uncloneable(value);
  // The first is meant to be shared, and the others cannot change.
  return ["SharedArrayBuffer", "Blob", "CryptoKey", "File"].includes(tag) ? value : undefined;
}

/**
 * @param {any} value
 * @returns {any}
 */
function emptyLike(value) {
  if (Array.isArray(value)) return Array(value.length);
  if (value instanceof Map) return new Map();
  if (value instanceof Set) return new Set();
  if (!(value instanceof Error)) return {};
  return new (ERRORS.find((Type) => Type.name === value.name) ?? Error)(value.message);
}

/** @param {unknown} value */
function uncloneable(value) {
  return new DOMException(`${String(value)} could not be cloned.`, "DataCloneError");
}

module.exports = { structuredClone };
