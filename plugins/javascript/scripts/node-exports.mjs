// Lists what each of Node's modules exports, according to the locked version of `@types/node`.

import { createRequire } from "node:module";
import ts from "typescript";

const { Class, Function, Method, Optional, Value } = ts.SymbolFlags;

/** @type {Record<string, string[]>} What later versions of Node add, and packages already import. */
const LATER_FUNCTIONS = {
  fs: ["glob", "globSync"],
  "fs/promises": ["glob"],
  stream: ["duplexPair"],
};

/** @returns {Record<string, [functions: string, others: string]>} Names, joined by spaces. */
export function nodeExports() {
  const typings = createRequire(import.meta.url).resolve("@types/node/index.d.ts");
  const checker = ts.createProgram([typings], { types: [] }).getTypeChecker();
  const modules = checker.getAmbientModules().filter(({ name }) => name.startsWith('"node:'));
  return Object.fromEntries(
    modules.map((module) => {
      const whole = module.exports?.get(ts.InternalSymbolName.ExportEquals);
      const symbols = checker.getExportsOfModule(module);
      if (whole) symbols.push(...checker.getTypeOfSymbol(target(whole)).getProperties());
      /** @type {[Set<string>, Set<string>]} */
      const [functions, others] = [new Set(), new Set()];
      for (const symbol of symbols.filter(({ name }) => /^(?!prototype$)[a-z]\w*$/i.test(name))) {
        const { flags } = target(symbol);
        if (flags & (Class | Function | Method) || holdsFunction(symbol))
          functions.add(symbol.name);
        else if (flags & Value) others.add(symbol.name);
      }
      const name = module.name.slice('"node:'.length, -1);
      for (const later of LATER_FUNCTIONS[name] ?? []) functions.add(later);
      return [name, [join(functions), join(others)]];
    }),
  );

  /**
   * The typings declare some classes and functions as constants. One that is optional, such as
   * `process.getuid`, stays absent, since packages look for it before they call it.
   * @param {ts.Symbol} symbol
   */
  function holdsFunction(symbol) {
    const { flags } = target(symbol);
    if (!(flags & Value) || flags & Optional) return false;
    const type = checker.getTypeOfSymbol(target(symbol));
    return type.getCallSignatures().length + type.getConstructSignatures().length > 0;
  }

  /** @param {ts.Symbol} symbol */
  function target(symbol) {
    return symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  }
}

/** @param {Set<string>} names */
function join(names) {
  return [...names].sort().join(" ");
}
