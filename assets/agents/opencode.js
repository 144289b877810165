// Written by `proagent install`, which replaces it.
//
// An OpenCode plugin that shows the model the code that a prompt is about. It does nothing on a
// machine without proagent.

import { execFile } from "node:child_process";

/** The longest that a prompt is held. */
const TIMEOUT_MS = 2000;

/** How far back a conversation is searched for what the model was last given. */
const MAX_MESSAGES = 500;

/** Ends the id of each part that this plugin adds. */
const SUFFIX = "proagent";

/**
 * A piece of a message. A synthetic one is for the model, and was not typed by the user.
 *
 * @typedef {object} Part
 * @property {string} id
 * @property {string} sessionID
 * @property {string} messageID
 * @property {string} type
 * @property {string} [text]
 * @property {boolean} [synthetic]
 * @property {boolean} [ignored]
 */

/**
 * @typedef {object} Client
 * @property {{ messages(request: object): Promise<{ data?: { parts: Part[] }[] }> }} session
 */

/**
 * OpenCode takes every export for a plugin, so this is the only one.
 *
 * @param {{ client: Client, directory: string }} project
 */
export const Proagent = async ({ client, directory }) => ({
  /**
   * @param {unknown} _input
   * @param {{ parts: Part[] }} message
   */
  async "chat.message"(_input, { parts }) {
    const typed = parts.filter((part) => part.type === "text" && !part.synthetic && !part.ignored);
    const last = typed.at(-1);
    // The project's copy of this plugin and the user's both run.
    if (!last || parts.some(isOurs)) return;
    const { id, sessionID, messageID } = last;
    const text = await contextFor({
      session_id: sessionID,
      cwd: directory,
      prompt: typed.map((part) => part.text).join("\n"),
      last_context: await lastContext(client, sessionID),
    });
    if (!text) return;
    // Parts are sorted by id, so this one comes right after the prompt.
    parts.push({ id: id + SUFFIX, sessionID, messageID, type: "text", text, synthetic: true });
  },
});

/** @param {Part} part */
function isOurs(part) {
  return part.id.endsWith(SUFFIX);
}

/**
 * The last text that was added and that the model still has. From it the hook learns of compacting
 * and undoing.
 *
 * @param {Client} client
 * @param {string} id
 */
async function lastContext(client, id) {
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS / 4);
    const request = { path: { id }, query: { limit: MAX_MESSAGES }, signal };
    const { data = [] } = await client.session.messages(request);
    const parts = data.flatMap((message) => message.parts);
    return parts.findLast((part) => isOurs(part) || part.type === "compaction")?.text ?? "";
  } catch {
    return "";
  }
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
      ["hook", "opencode"],
      { cwd, timeout: TIMEOUT_MS, killSignal: "SIGKILL", windowsHide: true },
      (error, stdout) => (error ? reject(error) : resolve(stdout)),
    );
    // The write fails if the hook ends without reading, and unheard that would end OpenCode too.
    hook.stdin?.on("error", () => {}).end(input);
  });
}
