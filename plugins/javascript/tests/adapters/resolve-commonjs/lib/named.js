globalThis.order.push("commonjs");
const named = "named export";
module.exports = { ...require("./reexported"), named };
