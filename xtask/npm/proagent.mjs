#!/usr/bin/env node
// Starts proagent's binary, which npm installs as a separate package for each platform.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

const binaryPackage = `proagent-${process.platform}-${process.arch}`;

/**
 * @param {string} problem
 * @returns {never}
 */
function fail(problem) {
  console.error(`error: ${problem}`);
  process.exit(1);
}

/** @returns {string} */
function findBinary() {
  const file = process.platform === "win32" ? "proagent.exe" : "proagent";
  try {
    return createRequire(import.meta.url).resolve(`${binaryPackage}/${file}`);
  } catch {
    return fail(
      `the package \`${binaryPackage}\` is not installed. Either optional dependencies were ` +
        "left out, or there is no build of proagent for this system.",
    );
  }
}

const child = spawn(findBinary(), process.argv.slice(2), { stdio: "inherit" });

// An agent stops a server by signalling the process that it started, which is this one.
for (const signal of /** @type {const} */ (["SIGHUP", "SIGINT", "SIGTERM"])) {
  process.on(signal, () => child.kill(process.platform === "win32" ? undefined : signal));
}
child.on("error", (error) => fail(`cannot start proagent: ${error.message}`));
// A shell reports death by a signal as 128 plus the signal's number.
child.on("exit", (status, signal) => {
  process.exit(signal ? 128 + constants.signals[signal] : status);
});
