globalThis.order = ["esm"];
