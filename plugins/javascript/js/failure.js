// Words a failure for the adapter's author.

const native = require("./native");

/** Matches `at name (/file:1:2)` and `at /file:1:2`. */
const FRAME = /^\s*at (?:.*? \()?(\/.*?):(\d+)(?::\d+)?\)?$/;

/**
 * Prints the stack, and returns the message with the adapter's file and line on its first line.
 * @param {unknown} error
 * @param {string} entry
 */
function report(error, entry) {
  const summary = summarize(error);
  const frames = framesOf(error);
  native.print(2, [summary, ...frames.map((frame) => frame.text), ""].join("\n"));
  if (error instanceof Error && error.cause !== undefined) {
    const causeFrames = framesOf(error.cause).map((frame) => frame.text);
    native.print(2, [`Caused by: ${summarize(error.cause)}`, ...causeFrames, ""].join("\n"));
  }

  const frame = frames.find(({ file }) => packageOf(file) === packageOf(entry)) ?? frames[0];
  const place = (frame ? `${frame.file}:${frame.line}` : entry).replace(/^\/workspace\//, "");
  const [first, ...rest] = summary.split("\n");
  return [`${first} (${place})`, ...rest].join("\n");
}

/** @param {any} error */
function summarize(error) {
  // QuickJS throws null when it cannot even allocate an error.
  if (error === null) return "null was thrown, or memory ran out";
  try {
    if (typeof error !== "object") return String(error);
    if (typeof error.message !== "string") return require("./inspect").inspect(error);
    return error.name && error.name !== "Error"
      ? `${error.name}: ${error.message}`
      : error.message || "Error";
  } catch {
    return "a value that cannot be printed was thrown";
  }
}

/**
 * Returns the frames that lie in files, leaving out the runtime's own.
 * @param {any} error
 */
function framesOf(error) {
  const stack = error?.stack;
  return (typeof stack === "string" ? stack.split("\n") : []).flatMap((text) => {
    const match = FRAME.exec(text);
    return match ? [{ text, file: match[1], line: match[2] }] : [];
  });
}

/**
 * Returns the folder of the installed package that holds `file`, if one does.
 * @param {string} file
 */
function packageOf(file) {
  return /^.*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0];
}

module.exports = { report, summarize };
