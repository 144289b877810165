// Errors with Node's `code` property.

/** What the sandbox never does, whatever is added to the runtime. */
const LIMITS = {
  addons: "loads no addons",
  programs: "runs no native programs",
  sockets: "opens no sockets",
  threads: "starts no threads",
};

/** @type {[RegExp, string][]} The functions that each limit rules out, by their qualified names. */
const RULED_OUT = [
  [/^process\.dlopen$/, LIMITS.addons],
  [/^(child_process|cluster)\./, LIMITS.programs],
  [/^(dgram|dns|http2|net|tls)[./]|^https?\.(createServer|Server)\b|^WebSocket$/, LIMITS.sockets],
];

/**
 * @param {string} code
 * @param {string} message
 * @param {new (message: string) => Error} [Type]
 */
function coded(code, message, Type = Error) {
  return Object.assign(new Type(message), { code });
}

/** @param {unknown} cause The reason of the signal. */
function aborted(cause) {
  const error = coded("ABORT_ERR", "The operation was aborted");
  return Object.assign(error, { name: "AbortError", cause });
}

/**
 * Names a value briefly, for a message about what was expected instead.
 * @param {unknown} value
 */
function describeValue(value) {
  if (value === null || value === undefined) return String(value);
  if (Array.isArray(value)) return "an array";
  return typeof value === "object" ? "an object" : `a ${typeof value}`;
}

/**
 * @param {string} name
 * @param {string} expected
 * @param {unknown} value
 */
function invalidArgument(name, expected, value) {
  const message = `The "${name}" argument must be ${expected}. Received ${describeValue(value)}`;
  return coded("ERR_INVALID_ARG_TYPE", message, TypeError);
}

/**
 * @param {string} feature
 * @param {string} [limit] One of `LIMITS`, if that is the reason.
 */
function unavailable(feature, limit) {
  const message = `${feature} is not available in the proagent sandbox`;
  return coded("ERR_NOT_IN_SANDBOX", limit ? `${message}, which ${limit}` : message);
}

/**
 * Stands in for a function or class. Importing or extending it works, and using it fails.
 * @param {string} name
 */
function refusal(name) {
  return function () {
    throw unavailable(`\`${name}\``, RULED_OUT.find(([names]) => names.test(name))?.[1]);
  };
}

/**
 * Gives `owner` a refusal for each of `members` that it lacks.
 * @param {any} owner
 * @param {string} ownerName
 * @param {string[]} members
 */
function refuseMissing(owner, ownerName, members) {
  for (const member of members) {
    if (!(member in owner)) owner[member] = refusal(`${ownerName}.${member}`);
  }
}

/**
 * The error for a part of what an adapter gave, such as `snippets[0].text`.
 * @param {string} name
 * @param {string} expected
 * @param {unknown} value
 */
function misshapen(name, expected, value) {
  return new TypeError(`\`${name}\` must be ${expected}, not ${describeValue(value)}`);
}

module.exports = {
  aborted,
  coded,
  describeValue,
  invalidArgument,
  LIMITS,
  misshapen,
  refusal,
  refuseMissing,
  unavailable,
};
