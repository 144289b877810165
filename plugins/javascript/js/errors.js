// Errors with Node's `code` property.

/**
 * @param {string} code
 * @param {string} message
 * @param {new (message: string) => Error} [Type]
 */
function coded(code, message, Type = Error) {
  return Object.assign(new Type(message), { code });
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

/** @param {string} feature */
function unavailable(feature) {
  return coded("ERR_NOT_IN_SANDBOX", `${feature} is not available in the proagent sandbox`);
}

/**
 * Stands in for a function or class. Importing or extending it works, and using it fails.
 * @param {string} name
 */
function refusal(name) {
  return function () {
    throw unavailable(`\`${name}\``);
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
  coded,
  describeValue,
  invalidArgument,
  misshapen,
  refusal,
  refuseMissing,
  unavailable,
};
