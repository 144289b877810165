// `util.MIMEType`.

const { coded } = require("../errors");

const TOKEN = "[\\w!#$%&'*+.^`|~-]+";
const ESSENCE = new RegExp(`^\\s*(${TOKEN})/(${TOKEN})\\s*(;.*)?$`, "s");
const PARAMETER = new RegExp(`;\\s*(${TOKEN})=(?:"((?:[^"\\\\]|\\\\.)*)"?[^;]*|([^;]+))`, "g");

/** @extends {Map<string, string>} */
class MIMEParams extends Map {
  /** @param {string} name */
  get(name) {
    return /** @type {string} */ (super.get(name) ?? null);
  }
  toString() {
    const quote = (/** @type {string} */ value) =>
      new RegExp(`^${TOKEN}$`).test(value) ? value : `"${value.replace(/["\\]/g, "\\$&")}"`;
    return Array.from(this, ([name, value]) => `${name}=${quote(value)}`).join(";");
  }
  toJSON() {
    return this.toString();
  }
}

class MIMEType {
  params = new MIMEParams();

  /** @param {unknown} text */
  constructor(text) {
    const [, type, subtype, rest = ""] = `${text}`.match(ESSENCE) ?? [];
    if (!type) {
      throw coded("ERR_INVALID_MIME_SYNTAX", `The MIME syntax of "${text}" is invalid`, TypeError);
    }
    this.type = type.toLowerCase();
    this.subtype = subtype.toLowerCase();
    for (const [, name, quoted, bare] of rest.matchAll(PARAMETER)) {
      const key = name.toLowerCase();
      if (!this.params.has(key))
        this.params.set(key, quoted?.replace(/\\(.)/g, "$1") ?? bare.trim());
    }
  }

  get essence() {
    return `${this.type}/${this.subtype}`;
  }
  toString() {
    return this.params.size ? `${this.essence};${this.params}` : this.essence;
  }
  toJSON() {
    return this.toString();
  }
}

module.exports = { MIMEParams, MIMEType };
