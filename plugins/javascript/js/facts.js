// Checks what an adapter states of its answer, for the `facts` service of `plugin.wit`.

const { describeValue, misshapen } = require("./errors");
const native = require("./native");

const KINDS = ["passage", "definition", "reference", "runner-up"];
const ROLES = [
  "definition",
  "declaration",
  "import",
  "call",
  "use",
  "implementation",
  "string",
  "mention",
];
const COMMANDS = ["context", "references", "outline", "read", "history", "callees"];

/**
 * Returns nothing if the answer states no facts.
 *
 * A ProAgents adapter may have a `kind` or a `role` of its own meaning. So a value that does not
 * fit is an error only in an answer that is plainly meant to state facts: one with `followUps`, or
 * with a reference whose role is known. Any other answer with such a value states none.
 * @param {{ snippets: any[], followUps?: unknown }} result
 */
function toFacts({ snippets, followUps }) {
  const isMeant =
    isGiven(followUps) || snippets.some((it) => it.kind === "reference" && ROLES.includes(it.role));
  if (!isMeant && !snippets.some((it) => KINDS.includes(it.kind))) return undefined;
  try {
    const facts = { snippets: snippets.map(toFact), followUps: toFollowUps(followUps ?? []) };
    return facts.followUps.length || snippets.some((it) => isGiven(it.kind)) ? facts : undefined;
  } catch (error) {
    if (isMeant) throw error;
    native.print(2, `the answer states no facts: ${/** @type {Error} */ (error).message}\n`);
    return undefined;
  }
}

/**
 * @param {any} snippet
 * @param {number} index
 */
function toFact({ kind, role, holder }, index) {
  const name = `snippets[${index}]`;
  if (kind === "reference") {
    return {
      kind,
      role: oneOf(ROLES, `${name}.role`, role),
      holder: isGiven(holder) ? string(`${name}.holder`, holder) : undefined,
    };
  }
  const fact = { kind: oneOf(KINDS, `${name}.kind`, kind ?? "passage") };
  if (isGiven(role) || isGiven(holder)) {
    throw new TypeError(
      `\`${name}\` has a \`role\` or a \`holder\`, so its \`kind\` must be "reference"`,
    );
  }
  return fact;
}

/** @param {unknown} followUps */
function toFollowUps(followUps) {
  if (!Array.isArray(followUps)) throw misshapen("followUps", "an array", followUps);
  return Array.from(followUps, (followUp, index) => ({
    missing: string(`followUps[${index}].missing`, followUp?.missing),
    command: oneOf(COMMANDS, `followUps[${index}].command`, followUp.command),
    target: string(`followUps[${index}].target`, followUp.target),
  }));
}

/**
 * @param {string[]} known
 * @param {string} name
 * @param {any} value
 * @returns {string}
 */
function oneOf(known, name, value) {
  if (known.includes(value)) return value;
  const found = typeof value === "string" ? JSON.stringify(value) : describeValue(value);
  throw new TypeError(`\`${name}\` must be one of ${known.join(", ")}, not ${found}`);
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function string(name, value) {
  if (typeof value !== "string") throw misshapen(name, "a string", value);
  return value;
}

/** @param {unknown} value */
function isGiven(value) {
  return value !== undefined && value !== null;
}

module.exports = { toFacts };
