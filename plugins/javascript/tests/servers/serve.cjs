// The least that makes a server of some functions, for the tests.

const { createInterface } = require("node:readline");

const replies = new Map();
const notifications = [];
const cancellations = new Map();

function send(message) {
  console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
}

/** Makes a request of the client, and gives its whole reply. */
function ask(method) {
  const id = `server-${replies.size}`;
  send({ id, method });
  return new Promise((resolve) => replies.set(id, resolve));
}

/** Each of `tools` is a function of its arguments, whose result is sent as JSON. One is on each page. */
function serve(tools) {
  const methods = {
    initialize: ({ protocolVersion }) => ({ protocolVersion, instructions: "Be brief." }),
    "tools/list"({ cursor = "0" }) {
      const [name, next] = Object.keys(tools).slice(Number(cursor));
      const tool = { name, description: name, inputSchema: { type: "object" } };
      return { tools: [tool], nextCursor: next && `${Number(cursor) + 1}` };
    },
    async "tools/call"({ name, arguments: given, _meta }, id) {
      const progress = (params) =>
        send({ method: "notifications/progress", params: { ..._meta, ...params } });
      const cancelled = new Promise((resolve) => cancellations.set(id, resolve));
      const value = await tools[name](given, { cancelled, progress });
      return { content: [{ type: "text", text: JSON.stringify(value ?? null) }] };
    },
  };
  createInterface({ input: process.stdin }).on("line", async (line) => {
    const { id, method, params, ...reply } = JSON.parse(line);
    if (!method) return replies.get(id)(reply);
    if (method === "notifications/cancelled") cancellations.get(params.requestId)();
    if (id === undefined) return notifications.push(method);
    try {
      send({ id, result: await methods[method](params, id) });
    } catch ({ code, message, data }) {
      send({ id, error: { code: Number.isInteger(code) ? code : -32603, message, data } });
    }
  });
}

module.exports = { ask, notifications, send, serve };
