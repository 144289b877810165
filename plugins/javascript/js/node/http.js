// `node:http`: a client whose requests go through the host.

const { HttpAgent } = require("../http/agent");
const { httpModule } = require("../http/module");
const { addLazily } = require("../lazy-members");

const http = Object.assign(
  httpModule(HttpAgent),
  require("../http/constants"),
  require("../http/validation"),
  { setMaxIdleHTTPParsers() {} },
);
addLazily(http, ["ClientRequest"], () => require("../http/client-request"));
addLazily(http, ["IncomingMessage", "OutgoingMessage", "ServerResponse"], () =>
  require("../http/messages"),
);

module.exports = http;
