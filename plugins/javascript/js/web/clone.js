// `structuredClone`.

const { deserialize, serialize } = require("@ungap/structured-clone");

/**
 * @param {unknown} value
 * @param {{ transfer?: unknown[] }} [options]
 */
function structuredClone(value, options) {
  const moved = [...(options?.transfer ?? [])];
  if (moved.includes(value)) return value instanceof ArrayBuffer ? value.transfer() : value;
  const copy = deserialize(serialize(value));
  for (const item of moved) if (item instanceof ArrayBuffer) item.transfer(0);
  return copy;
}

module.exports = { deserialize, serialize, structuredClone };
