import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist", "target"] },
  js.configs.recommended,
  { files: ["**/*.mjs"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["**/*.js", "**/*.cjs"], languageOptions: { globals: globals.node } },
  {
    files: ["js/**/*.js"],
    languageOptions: { sourceType: "commonjs" },
    // These files define the globals of the same names.
    rules: { "no-redeclare": ["error", { builtinGlobals: false }] },
  },
];
