throw new Error(`attempt ${(globalThis.attempts = (globalThis.attempts ?? 0) + 1)}`);
