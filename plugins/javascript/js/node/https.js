// `node:https`. The host makes the connection and checks its certificate, whatever the options say.

const { HttpsAgent } = require("../http/agent");
const { httpModule } = require("../http/module");

module.exports = httpModule(HttpsAgent);
