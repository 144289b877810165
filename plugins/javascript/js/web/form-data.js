// `FormData`, and its encoding as `multipart/form-data`.

const { Blob, concatenate, File } = require("./blob");

/** @typedef {[name: string, value: string | InstanceType<typeof File>]} Entry */

class FormData {
  /** @type {Entry[]} */
  #entries = [];

  get [Symbol.toStringTag]() {
    return "FormData";
  }
  /**
   * @param {string} name
   * @param {unknown} value
   * @param {string} [filename]
   */
  append(name, value, filename) {
    this.#entries.push(toEntry(name, value, filename));
  }
  /**
   * @param {string} name
   * @param {unknown} value
   * @param {string} [filename]
   */
  set(name, value, filename) {
    const first = this.#entries.findIndex(([own]) => own === name);
    this.delete(name);
    this.#entries.splice(first < 0 ? Infinity : first, 0, toEntry(name, value, filename));
  }
  /** @param {string} name */
  delete(name) {
    this.#entries = this.#entries.filter(([own]) => own !== name);
  }
  /** @param {string} name */
  getAll(name) {
    return this.#entries.filter(([own]) => own === name).map(([, value]) => value);
  }
  /** @param {string} name */
  get(name) {
    return this.getAll(name)[0] ?? null;
  }
  /** @param {string} name */
  has(name) {
    return this.get(name) !== null;
  }
  /** @param {(value: Entry[1], name: string, form: FormData) => void} visit */
  forEach(visit) {
    for (const [name, value] of this) visit(value, name, this);
  }
  entries() {
    return this.#entries.map((entry) => /** @type {Entry} */ ([...entry])).values();
  }
  keys() {
    return this.#entries.map(([name]) => name).values();
  }
  values() {
    return this.#entries.map(([, value]) => value).values();
  }
  [Symbol.iterator]() {
    return this.entries();
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {string} [filename]
 * @returns {Entry}
 */
function toEntry(name, value, filename) {
  if (!(value instanceof Blob)) return [`${name}`, `${value}`];
  const ownName = value instanceof File ? value.name : "blob";
  return [`${name}`, new File([value], filename ?? ownName, value)];
}

/**
 * @param {FormData} form
 * @returns {[body: Uint8Array, type: string]}
 */
function encodeForm(form) {
  const boundary = `----form-${require("./crypto").crypto.randomUUID()}`;
  /** @param {string} text */
  const quoted = (text) => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;
  const parts = [];
  for (const [name, value] of form) {
    parts.push(`--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}`);
    if (typeof value === "string") {
      parts.push("\r\n\r\n", value.replace(/\r\n?|\n/g, "\r\n"), "\r\n");
    } else {
      const type = value.type || "application/octet-stream";
      parts.push(
        `; filename=${quoted(value.name)}\r\nContent-Type: ${type}\r\n\r\n`,
        value,
        "\r\n",
      );
    }
  }
  const body = concatenate([...parts, `--${boundary}--\r\n`]);
  return [body, `multipart/form-data; boundary=${boundary}`];
}

module.exports = { encodeForm, FormData };
