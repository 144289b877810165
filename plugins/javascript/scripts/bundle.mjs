// Makes a unit of each file in `js/`: the file together with the npm packages that it requires.

import { readdirSync } from "node:fs";
import { isBuiltin } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
const SOURCES = path.join(ROOT, "js");

/** @param {string} file */
function unitId(file) {
  return path.relative(SOURCES, file).replaceAll(path.sep, "/").replace(/\.js$/, "");
}

/**
 * Leaves one unit's `require` of another to run time, so that each is loaded once and late.
 * @type {import("esbuild").Plugin}
 */
const linkUnits = {
  name: "link-units",
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ path: specifier, importer, resolveDir }) => {
      if (!importer) return undefined;
      if (importer.startsWith(SOURCES + path.sep)) {
        if (!specifier.startsWith(".")) return undefined;
        return { path: unitId(path.resolve(resolveDir, specifier)), external: true };
      }
      // Packages write `buffer/` to ask for the stand-in that the unit of that name wraps.
      const name = specifier.replace(/^node:|\/$/g, "");
      if (name === "abort-controller") return { path: "web/events", external: true };
      return isBuiltin(name) ? { path: `node/${name}`, external: true } : undefined;
    });
  },
};

/** Returns each unit's CommonJS code, and the files that went into them all. */
export async function bundle() {
  const files = readdirSync(SOURCES, { recursive: true, encoding: "utf8" });
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: files
      .filter((file) => file.endsWith(".js"))
      .map((file) => path.join(SOURCES, file)),
    outbase: SOURCES,
    outdir: SOURCES,
    allowOverwrite: true,
    write: false,
    bundle: true,
    format: "cjs",
    platform: "browser",
    minifyWhitespace: true,
    legalComments: "none",
    metafile: true,
    plugins: [linkUnits],
  });
  const units = outputFiles.map((file) => ({ id: unitId(file.path), code: file.text }));
  units.sort((left, right) => (left.id < right.id ? -1 : 1));
  return { units, inputs: Object.keys(metafile.inputs) };
}
