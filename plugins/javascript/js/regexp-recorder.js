// Remembers the adapter's last match, from the moment this file loads. Every method that takes a
// pattern goes through `exec` once that has been replaced.

const MAX_PATTERNS = 4096;

/** @type {Set<string>} Patterns that the adapter has used, which need no look at the stack. */
const adapterPatterns = new Set();

/** @type {(string | undefined)[]} */
let groups = [""];
let subject = "";
let start = 0;
let input = "";

const engineExec = RegExp.prototype.exec;

/**
 * @this {RegExp}
 * @param {string} text
 */
function exec(text) {
  const match = engineExec.call(this, text);
  if (match && isAdapters(this.source)) {
    // A copy, because the caller may change the array.
    groups = match.slice();
    input = subject = match.input;
    start = match.index;
  }
  return match;
}
RegExp.prototype.exec = exec;

/**
 * The Node API uses patterns too, and its matches must not displace the adapter's.
 * @param {string} pattern
 */
function isAdapters(pattern) {
  if (adapterPatterns.has(pattern)) return true;
  const file = callerFile();
  if (!file || file === "<null>") return false;
  if (adapterPatterns.size >= MAX_PATTERNS) adapterPatterns.clear();
  adapterPatterns.add(pattern);
  return true;
}

/** Names the file that called `exec`. The runtime's own functions have none. */
function callerFile() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  /** @type {NodeJS.CallSite[]} */
  let sites = [];
  Error.prepareStackTrace = (_, found) => void (sites = found);
  Error.stackTraceLimit = 6;
  try {
    Error.captureStackTrace({}, exec);
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
  return sites.find((site) => !site.isNative())?.getFileName();
}

/** @param {string} name */
function read(name) {
  switch (name) {
    case "input":
    case "$_":
      return input;
    case "lastMatch":
    case "$&":
      return groups[0];
    case "lastParen":
    case "$+":
      return groups.slice(1).at(-1) ?? "";
    case "leftContext":
    case "$`":
      return subject.slice(0, start);
    case "rightContext":
    case "$'":
      return subject.slice(start + (groups[0]?.length ?? 0));
    default:
      return groups[Number(name[1])] ?? "";
  }
}

/** @param {string} text */
function setInput(text) {
  input = text;
}

module.exports = { read, setInput };
