// Reads a WebAssembly module's imports and exports, and checks that its instructions can be translated.

const { unavailable } = require("../errors");
const native = require("../native");

const KINDS = ["function", "table", "memory", "global"];
const [IMPORTS, EXPORTS, CODE] = [2, 7, 10];
const VECTOR_TYPE = 0x7b;

const WITHOUT_OPERAND = new Set([0x00, 0x01, 0x05, 0x0b, 0x0f, 0x1a, 0x1b, 0xd1]);
const WITH_ONE_OPERAND = new Set([0x02, 0x03, 0x04, 0x0c, 0x0d, 0x10, 0x12, 0xd0, 0xd2]);

/** How many numbers follow each of the instructions that begin with 0xfc. */
const EXTENDED_OPERANDS = [0, 0, 0, 0, 0, 0, 0, 0, 2, 1, 2, 1, 2, 1, 2, 1, 1, 1];

class Reader {
  at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
  }

  byte() {
    if (this.at >= this.bytes.length) throw new Error("the module ends too soon");
    return this.bytes[this.at++];
  }
  /** Reads LEB128. Only counts and sizes are used, so signs do not matter. */
  number() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.byte();
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }
  /** @param {number} count */
  skipNumbers(count) {
    while (count-- > 0) this.number();
  }
  /** Reads a size, and returns that many bytes. */
  part() {
    const size = this.number();
    this.at += size;
    if (this.at > this.bytes.length) throw new Error("the module ends too soon");
    return this.bytes.subarray(this.at - size, this.at);
  }
  name() {
    return native.decodeUtf8(this.part());
  }
  /**
   * @template T
   * @param {(reader: Reader) => T} readItem
   */
  list(readItem) {
    const items = [];
    for (let count = this.number(); count > 0; count--) items.push(readItem(this));
    return items;
  }
}

/** @param {Uint8Array} bytes */
function readModule(bytes) {
  if (bytes.subarray(0, 8).join() !== "0,97,115,109,1,0,0,0") {
    throw new Error("the bytes are not a WebAssembly module");
  }
  /** @type {{ imports: object[], exports: object[] }} */
  const outline = { imports: [], exports: [] };
  const reader = new Reader(bytes.subarray(8));
  while (reader.at < reader.bytes.length) {
    const id = reader.byte();
    const section = new Reader(reader.part());
    if (id === IMPORTS) outline.imports = section.list(readImport);
    if (id === EXPORTS) outline.exports = section.list(readExport);
    if (id === CODE) section.list(() => checkFunction(new Reader(section.part())));
  }
  return outline;
}

/** @param {Reader} reader */
function readImport(reader) {
  const entry = { module: reader.name(), name: reader.name(), kind: KINDS[reader.byte()] };
  if (entry.kind === "table") reader.byte();
  // Limits are a flag, a minimum and perhaps a maximum.
  if (entry.kind === "table" || entry.kind === "memory")
    reader.skipNumbers(1 + (reader.byte() & 1));
  else reader.skipNumbers(entry.kind === "global" ? 2 : 1);
  return entry;
}

/** @param {Reader} reader */
function readExport(reader) {
  const entry = { name: reader.name(), kind: KINDS[reader.byte()] };
  reader.number();
  return entry;
}

/** @param {Reader} reader */
function checkFunction(reader) {
  const localTypes = reader.list(() => (reader.number(), reader.byte()));
  if (localTypes.includes(VECTOR_TYPE)) throw unsupported();
  while (reader.at < reader.bytes.length) skipOperands(reader, reader.byte());
}

/**
 * @param {Reader} reader
 * @param {number} code An instruction, by its number in the specification.
 */
function skipOperands(reader, code) {
  if (code >= 0x45 && code <= 0xc4) return;
  if ((code >= 0x20 && code <= 0x26) || (code >= 0x3f && code <= 0x42)) return void reader.number();
  // A load or a store has an alignment, perhaps a memory, and an offset.
  if (code >= 0x28 && code <= 0x3e) return reader.skipNumbers(reader.number() & 0x40 ? 2 : 1);
  if (WITHOUT_OPERAND.has(code)) return;
  if (WITH_ONE_OPERAND.has(code)) return void reader.number();
  switch (code) {
    case 0x11:
    case 0x13:
      return reader.skipNumbers(2);
    case 0x0e:
      return reader.skipNumbers(reader.number() + 1);
    case 0x1c:
      return reader.skipNumbers(reader.number());
    case 0x43:
      return void (reader.at += 4);
    case 0x44:
      return void (reader.at += 8);
    case 0xfc:
      return reader.skipNumbers(EXTENDED_OPERANDS[reader.number()]);
    default:
      throw unsupported();
  }
}

function unsupported() {
  return unavailable("WebAssembly with SIMD, threads, exceptions or garbage collection");
}

module.exports = { readModule };
