// What `Request` and `Response` share: a body that can be read once.

const { Blob, concatenate } = require("./blob");
const { Headers } = require("./headers");
const { TextDecoder } = require("./text");

/** @typedef {import("node:stream/web").ReadableStream<Uint8Array>} Stream */
/** @typedef {Uint8Array | AsyncIterable<Uint8Array> | Stream} Source */

class Body {
  /** @type {Source | null} It becomes a stream only when something asks for one. */
  #source = null;
  #wasRead = false;

  /**
   * @param {unknown} given
   * @param {unknown} headers
   */
  constructor(given, headers) {
    this.headers = new Headers(headers ?? {});
    if (given === undefined || given === null) return;
    const [source, type] = extract(given);
    this.#source = source;
    if (type && !this.headers.has("content-type")) this.headers.set("content-type", type);
  }

  get body() {
    if (this.#source === null || isStream(this.#source)) return this.#source;
    return (this.#source = require("./streams").streamOf(this.#source));
  }
  get bodyUsed() {
    return this.#wasRead || (isStream(this.#source) && wasTouched(this.#source));
  }

  async bytes() {
    const source = Body.take(this);
    if (source === null || source instanceof Uint8Array) return concatenate([source ?? ""]);
    const chunks = [];
    for await (const chunk of source) chunks.push(chunk);
    return concatenate(chunks);
  }
  async arrayBuffer() {
    return (await this.bytes()).buffer;
  }
  async blob() {
    return new Blob([await this.bytes()], { type: this.headers.get("content-type") ?? "" });
  }
  async text() {
    return new TextDecoder().decode(await this.bytes());
  }
  async json() {
    return JSON.parse(await this.text());
  }
  async formData() {
    if (!this.headers.get("content-type")?.startsWith("application/x-www-form-urlencoded")) {
      throw require("../errors").unavailable("reading a form that is not URL-encoded");
    }
    const form = new (require("./form-data").FormData)();
    for (const [name, value] of new URLSearchParams(await this.text())) form.append(name, value);
    return form;
  }

  /**
   * The source of a body, which then counts as read.
   * @param {Body} owner
   */
  static take(owner) {
    if (owner.bodyUsed) throw new TypeError("the body has already been read");
    owner.#wasRead = owner.#source !== null;
    return owner.#source;
  }

  /**
   * A second source with the same bytes.
   * @param {Body} owner
   */
  static copy(owner) {
    if (owner.bodyUsed) throw new TypeError("the body has already been read");
    if (owner.#source === null || owner.#source instanceof Uint8Array) return owner.#source;
    const [own, other] = /** @type {Stream} */ (owner.body).tee();
    owner.#source = own;
    return other;
  }
}

/**
 * @param {any} source
 * @returns {source is Stream}
 */
function isStream(source) {
  return typeof source?.getReader === "function";
}

/** @param {Stream} stream */
function wasTouched(stream) {
  return stream.locked || Reflect.get(stream, Symbol.for("nodejs.stream.disturbed")) === true;
}

/**
 * Classes are told by their tags, so that none has to be loaded for a body of another.
 * @param {any} given
 * @returns {[source: Source, type?: string]}
 */
function extract(given) {
  if (given instanceof Blob) return [concatenate([given]), given.type];
  if (given instanceof ArrayBuffer || ArrayBuffer.isView(given)) return [concatenate([given])];
  if (given[Symbol.asyncIterator]) return [given];
  if (given[Symbol.toStringTag] === "FormData") return require("./form-data").encodeForm(given);
  const isForm = typeof given === "object" && given instanceof URLSearchParams;
  const type = isForm ? "application/x-www-form-urlencoded" : "text/plain";
  return [concatenate([given]), `${type};charset=UTF-8`];
}

module.exports = { Body };
