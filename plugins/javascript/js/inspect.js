// Node's own `util.inspect` and `util.format`. They are large, so others require them late.

// The package copies the members of `Atomics` as it loads, and never calls them.
const lacksAtomics = !("Atomics" in globalThis);
if (lacksAtomics) Reflect.set(globalThis, "Atomics", {});
const inspect = require("node-inspect-extracted");
if (lacksAtomics) Reflect.deleteProperty(globalThis, "Atomics");

module.exports = inspect;
