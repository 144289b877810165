// `net.connect` and `tls.connect`. Only undici gets a socket that works, since all that it sends is
// HTTP. Each copy of it, bundled or not, announces its connections on a documented channel.

const { subscribe } = require("../node/diagnostics_channel");

/** @type {Set<string>} */
const announced = new Set();

subscribe("undici:client:beforeConnect", ({ connectParams: { hostname, port, protocol } }) => {
  announced.add(`${hostname} ${port || (protocol === "https:" ? 443 : 80)}`);
});

/**
 * @param {"http" | "https"} scheme
 * @param {any[]} args
 */
function connect(scheme, [options]) {
  if (!announced.has(`${options?.host} ${options?.port}`) || options.path) {
    return new (require("./socket").Socket)().connect();
  }
  return new (require("./http-socket").HttpSocket)(scheme, options);
}

module.exports = { connect };
