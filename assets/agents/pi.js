// Written by `proagent install`, which replaces it.
//
// A pi extension that shows the model the code that a prompt is about. It does nothing on a
// machine without proagent.

import { execFile } from "node:child_process";

/** The longest that a prompt is held. */
const TIMEOUT_MS = 2000;

/**
 * The copy of this extension that answers a prompt. The project's and the user's both run.
 *
 * @type {WeakMap<object, object>}
 */
const answeredBy = (globalThis[Symbol.for("proagent.answeredBy")] ??= new WeakMap());

/**
 * @typedef {object} Sessions
 * @property {() => string} getSessionId
 * @property {() => { type: string, customType?: string, content?: unknown }[]} getBranch
 */

/** @param {{ on(event: "before_agent_start", handler: Function): void }} pi */
export default function proagent(pi) {
  pi.on("before_agent_start", (event, session) => {
    // Every handler of one prompt gets the same options.
    const turn = event.systemPromptOptions ?? event;
    if (!answeredBy.has(turn)) answeredBy.set(turn, pi);
    return answeredBy.get(turn) === pi ? addContext(event, session) : undefined;
  });
}

/**
 * @param {{ prompt?: string }} event It has no prompt when an extension started the run.
 * @param {{ cwd: string, sessionManager: Sessions }} session
 */
async function addContext({ prompt }, { cwd, sessionManager }) {
  if (!prompt) return undefined;
  const content = await contextFor({
    session_id: sessionManager.getSessionId(),
    cwd,
    prompt,
    last_context: lastContext(sessionManager),
  });
  return content ? { message: { customType: "proagent", content, display: false } } : undefined;
}

/**
 * The last text that was added and that the model still has. From it the hook learns of compacting,
 * and of a move to another branch.
 *
 * @param {Sessions} sessions
 */
function lastContext(sessions) {
  const isLoss = (entry) => entry.type === "compaction" || entry.type === "context_edit";
  const last = sessions.getBranch().findLast((it) => it.customType === "proagent" || isLoss(it));
  return typeof last?.content === "string" ? last.content : "";
}

/**
 * Never rejects: whatever is wrong with proagent, the prompt goes on without its context.
 *
 * @param {{ session_id: string, cwd: string, prompt: string, last_context: string }} fields
 * @returns {Promise<string | undefined>}
 */
async function contextFor(fields) {
  const event = { hook_event_name: "UserPromptSubmit", ...fields };
  try {
    const { additionalContext } = JSON.parse(await runHook(event.cwd, JSON.stringify(event)));
    return typeof additionalContext === "string" ? additionalContext : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} cwd
 * @param {string} input
 * @returns {Promise<string>} What the hook printed.
 */
function runHook(cwd, input) {
  return new Promise((resolve, reject) => {
    const hook = execFile(
      "proagent",
      ["hook", "pi"],
      { cwd, timeout: TIMEOUT_MS, killSignal: "SIGKILL", windowsHide: true },
      (error, stdout) => (error ? reject(error) : resolve(stdout)),
    );
    // The write fails if the hook ends without reading, and unheard that would end pi too.
    hook.stdin?.on("error", () => {}).end(input);
  });
}
