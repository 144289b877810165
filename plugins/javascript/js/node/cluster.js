// `node:cluster`, as far as asking which process this is.

const EventEmitter = require("./events");

const facts = { isMaster: true, isPrimary: true, isWorker: false, settings: {}, workers: {} };

module.exports = Object.assign(new EventEmitter(), facts);
